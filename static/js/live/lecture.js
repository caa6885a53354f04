// A class in progress, on the lecturer's page.

import { removeSamples } from "../actions.js";
import { readRefusal, request } from "../api.js";
import { t } from "../boot.js";
import { ownRecord } from "../storage.js";
import { listen } from "../store.js";
import { toast } from "../ui/toast.js";
import { follow } from "./follow.js";
import { ledgers, randomKey, setLed } from "./kept.js";
import { answerTaps, notePoints, restorePoints } from "./ledger.js";
import { openLine } from "./line.js";
import { Publisher } from "./publisher.js";

const GATHER = 30;
const LOOK_EVERY = 5000;

export class Lecture {
  joined = 0;
  /** "connecting", "live", or why the line was lost. */
  connection = "connecting";
  /** @type {Publisher | null} */
  #publisher = null;
  #timer = 0;
  #due = Infinity;
  #unsaved = true;
  #warned = false;
  #over = false;

  /**
   * @param {Live.Ledger} ledger
   * @param {{change(): void, arrive(samples: Sample[]): void, over(reason: string): void}} on
   */
  constructor(ledger, on) {
    this.ledger = ledger;
    this.on = on;
    ledger.holder = randomKey();
    this.following = follow(ledger, () => this.#book());
    this.following.around(() => ({ changed: restorePoints(ledger) }));
    this.#save();
    setLed(ledger.code);
    this.line = openLine(
      `/ws/class/${ledger.code}/lead`,
      { type: "lead", secret: ledger.secret },
      { message: (message) => this.#hear(message), lost: (reason) => this.#lose(reason) },
    );
    const looking = setInterval(() => this.#lookForRoom(), LOOK_EVERY);
    const listening = new AbortController();
    addEventListener("pagehide", () => this.#publish(), listening);
    // Another tab may take the class while this one is offline or frozen. Its ledger is the one that counts.
    for (const type of ["storage", "pageshow"])
      addEventListener(type, () => this.#isUsurped() && this.#lose("replaced"), listening);
    this.stops = [
      listen(["data"], () => this.#book()),
      listen(["net", "epoch", "status", "score", "history", "bounds", "axes", "network", "training"], () =>
        this.#soon(GATHER),
      ),
      this.following.stop,
      () => clearInterval(looking),
      () => listening.abort(),
    ];
  }

  /** @param {Partial<Pick<Live.Ledger, "open" | "cap">>} change */
  set(change) {
    Object.assign(this.ledger, change);
    this.#book();
    this.#publish();
  }

  /** @param {number[]} ids */
  remove(ids) {
    this.following.around(() => {
      removeSamples(ids);
      return { changed: true };
    });
  }

  /** With the server out of reach, the line stays until the students can be told. */
  end() {
    this.#finish("ended");
    this.line.send({ type: "end" });
  }

  #isUsurped() {
    return (ledgers.read(this.ledger.code) ?? this.ledger).holder !== this.ledger.holder;
  }

  /** @param {string} reason */
  #finish(reason) {
    if (this.#over) return;
    this.#over = true;
    clearTimeout(this.#timer);
    for (const stop of this.stops) stop();
    setLed("");
    if (reason !== "replaced") ledgers.remove(this.ledger.code);
    this.on.over(reason);
  }

  /** @param {string} reason */
  #lose(reason) {
    [this.#publisher, this.connection] = [null, reason];
    if (["offline", "moved", "full"].includes(reason)) return this.on.change();
    this.line.end();
    this.#finish(reason);
  }

  /** @param {any} message */
  #hear(message) {
    if (this.#over) return this.line.send({ type: "end" });
    if (message.type === "error") return void toast(readRefusal(message.detail).message, { tone: "error" });
    const news = !this.#publisher || Object.keys(message.taps).length > 0;
    this.#publisher ??= new Publisher(this.ledger, this.line.send);
    [this.connection, this.joined] = ["live", message.joined];
    if (news) {
      const { added } = this.following.around(() => answerTaps(this.ledger, message.taps));
      this.#unsaved = true;
      this.#publish();
      this.on.arrive(added);
    }
    this.on.change();
  }

  /** The ledger has changed. */
  #book() {
    this.#unsaved = true;
    this.#soon(GATHER);
    this.on.change();
  }

  /** @param {number} wait */
  #soon(wait) {
    if (performance.now() + wait >= this.#due) return;
    clearTimeout(this.#timer);
    this.#due = performance.now() + wait;
    this.#timer = setTimeout(() => this.#publish(), wait);
  }

  #save() {
    const { ledger } = this;
    notePoints(ledger);
    ledger.workspace = ownRecord();
    if (ledgers.write(ledger.code, ledger) || this.#warned) return;
    this.#warned = true;
    toast(t("The browser cannot store this class, so it will not survive a reload. Keep this page open."), {
      tone: "error",
      sticky: true,
    });
  }

  /** A tap is on record before its student hears that it counted. */
  #publish() {
    clearTimeout(this.#timer);
    const booked = this.#unsaved || this.ledger.workspace !== ownRecord();
    [this.#due, this.#unsaved] = [Infinity, false];
    if (booked) this.#save();
    const wait = this.#publisher?.publish(booked, this.joined);
    if (wait != null) this.#soon(wait);
  }

  /** When a lost replica returns, the proxy sends newcomers there again. The class must follow, or be split. */
  async #lookForRoom() {
    const publisher = this.#publisher;
    if (!publisher) return;
    const elsewhere = await request(`/api/class/${this.ledger.code}`).then(
      async (response) => !(await response.json()).led,
      (error) => error.status === 404 || error.status === 429,
    );
    if (elsewhere && publisher === this.#publisher && !this.#over) this.line.send({ type: "move" });
  }
}
