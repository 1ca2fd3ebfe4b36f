// A WebSocket that comes back by itself. A phone's can die without a word, so silence counts too.

const PING_EVERY = 8000; // milliseconds
const ANSWER_WITHIN = 5000;
const LONGEST_WAIT = 4000;
const RESTING = 4000; // close codes, after which it waits for the player
const REFUSED = 4001;

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #wait = 250;
  #timer = 0;
  #deadline = 0;
  #path;
  #onMessage;
  #onState;

  /**
   * @param {() => string} path
   * @param {(message: any) => void} onMessage
   * @param {(state: "live" | "lost" | "resting") => void} onState
   */
  constructor(path, onMessage, onState) {
    this.#path = path;
    this.#onMessage = onMessage;
    this.#onState = onState;
    this.#open();
    setInterval(() => this.#ping(), PING_EVERY);
    const wake = () => (this.#socket ? this.#ping() : this.#open());
    document.addEventListener("visibilitychange", () => document.hidden || wake());
    for (const name of ["pageshow", "online"]) addEventListener(name, wake);
    for (const name of ["pointerdown", "keydown"]) {
      addEventListener(name, () => this.#socket || this.#open());
    }
  }

  /**
   * Return whether the message could be sent.
   * @param {object} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** Drop the socket unless something arrives soon. */
  expectAnswer() {
    this.#deadline ||= setTimeout(() => this.#lose(), ANSWER_WITHIN);
  }

  #ping() {
    if (this.send({ do: "ping" })) this.expectAnswer();
  }

  #heard() {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
  }

  #open() {
    clearTimeout(this.#timer);
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}${this.#path()}`);
    this.#socket = socket;
    this.expectAnswer();
    socket.onopen = () => this.#heard();
    socket.onmessage = (event) => {
      const [facts, ...board] = event.data.split("\n"); // a line of JSON, and any HTML
      const message = { ...JSON.parse(facts), html: board.join("\n") };
      this.#heard();
      if (message.pong) this.#wait = 250;
      this.#onState("live");
      this.#onMessage(message);
    };
    socket.onclose = (event) => this.#lose(event.code === RESTING || event.code === REFUSED);
  }

  #lose(isResting = false) {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#heard();
    this.#onState(isResting ? "resting" : "lost");
    if (isResting) return;
    // Apart, so that a whole room does not come back in the same instant.
    this.#timer = setTimeout(() => this.#open(), this.#wait * (0.5 + Math.random()));
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
  }
}
