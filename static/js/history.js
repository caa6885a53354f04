const MOST_EPOCHS = 2 ** 21;
const MOST_SNAPSHOTS = 600;
const MOST_WEIGHTS = 4e6;

/** Every epoch's error and a thinned series of weights, in bounded memory. */
export class History {
  /** The epoch of each curve's first entry. */
  first = 0;
  length = 0;
  /** @type {Snapshot[]} */
  snapshots = [];
  /** @type {Partial<Record<Share, Float64Array>>} */
  #curves = {};
  #stride = 1;
  #skipped = 0;

  /** The errors of epochs `first` onwards, or null if that share is empty. @param {Share} [share] */
  errors(share = "train") {
    return this.#curves[share]?.subarray(0, this.length) ?? null;
  }

  /** @param {number} epoch @param {Share} [share] */
  errorAt(epoch, share = "train") {
    return this.errors(share)?.[epoch - this.first] ?? Number.NaN;
  }

  /** Write errors from `epoch` on, in place of any later ones. @param {number} epoch @param {Partial<Record<Share, ArrayLike<number> | null>>} curves */
  record(epoch, curves) {
    if (!this.length || epoch < this.first) this.first = epoch;
    const at = epoch - this.first;
    this.length = at + (curves.train?.length ?? 0);
    for (const share of /** @type {Share[]} */ (["train", "validation", "test"])) {
      const errors = curves[share];
      let curve = this.#curves[share];
      if (!errors && !curve) continue;
      if (!curve || curve.length < this.length) {
        const grown = new Float64Array(Math.ceil(this.length * 1.5) + 256).fill(Number.NaN);
        grown.set(curve ?? []);
        curve = this.#curves[share] = grown;
      }
      if (errors) curve.set(errors, at);
      else curve.fill(Number.NaN, at);
    }
    if (this.length > MOST_EPOCHS) {
      const dropped = this.length - MOST_EPOCHS / 2;
      for (const curve of Object.values(this.#curves)) curve.copyWithin(0, dropped);
      this.first += dropped;
      this.length -= dropped;
    }
  }

  /** Keep the newest weights. When full, every other snapshot goes and later ones are kept half as often. @param {Snapshot} snapshot */
  remember(snapshot) {
    if (this.#skipped) this.snapshots.pop();
    this.#skipped = this.snapshots.length ? (this.#skipped + 1) % this.#stride : 0;
    this.snapshots.push(snapshot);
    const { length } = this.snapshots;
    if (length > Math.max(4, Math.min(MOST_SNAPSHOTS, MOST_WEIGHTS / snapshot.net.weights.length))) {
      this.snapshots = this.snapshots.filter((_, index) => index % 2 === 0 || index === length - 1);
      this.#stride *= 2;
    }
  }

  /** Put a snapshot in its place among the others, and return that place. @param {Snapshot} snapshot */
  insert(snapshot) {
    const later = this.snapshots.findIndex(({ epoch }) => epoch > snapshot.epoch);
    const index = later < 0 ? this.snapshots.length - 1 : later;
    this.snapshots.splice(index, 0, snapshot);
    return index;
  }

  /** Forget what came after a snapshot. @param {number} index */
  rewind(index) {
    const [{ epoch }, count] = [this.snapshots[index], this.snapshots.length];
    // Early stopping ends on weights from before its last snapshots.
    this.snapshots = this.snapshots.filter((snapshot, at) => at <= index && snapshot.epoch <= epoch);
    if (index < count - 1) this.#skipped = 0;
    this.length = Math.max(0, Math.min(this.length, epoch - this.first + 1));
  }
}
