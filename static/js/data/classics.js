// The two published data sets that are built in.

import { t } from "../boot.js";

/** @type {Record<string, string>} */
export const MAKERS = { iris: "R. A. Fisher (1936)", digits: "E. Alpaydin, C. Kaynak (1998)" };

/** Known by their columns, so that they are still digits after a trip through a file. @param {Data} data */
export const isDigits = ({ width, columns, labels }) => width === 64 && !!labels && columns?.[63]?.name === "r8c8";

/** Empty for any other data. @param {Pick<Data, "preset">} data */
export const creditOf = ({ preset }) =>
  preset && Object.hasOwn(MAKERS, preset.name)
    ? t("Data: {makers}, UCI Machine Learning Repository.", { makers: MAKERS[preset.name] })
    : "";
