// The slider under the curve, which goes back to earlier weights.

import { t } from "../boot.js";
import { byId } from "../dom.js";
import { seek } from "../run.js";
import { watch } from "../store.js";

export function setup() {
  const slider = byId("timeline");
  slider.oninput = () => seek(slider.valueAsNumber);
  watch(["history", "moment", "trained"], ({ history, moment, trained, epoch }) => {
    const last = history.snapshots.length - 1;
    slider.disabled = !trained || last < 1;
    slider.max = Math.max(1, last);
    slider.value = slider.disabled ? 0 : (moment ?? last);
    slider.ariaValueText = t("Epoch {epoch}", { epoch });
  });
}
