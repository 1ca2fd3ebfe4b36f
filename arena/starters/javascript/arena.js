// Talks to the host: one JSON object a line, each way. You need not change this file.
const fs = require("node:fs");

const chunk = Buffer.alloc(1 << 16);
let unread = "";
let line = ""; // to say with the next move

/** Returns the host's next message, or null once there are no more. */
function receive() {
  while (!unread.includes("\n")) {
    const size = fs.readSync(0, chunk);
    if (size === 0) return null;
    unread += chunk.toString("utf8", 0, size);
  }
  const end = unread.indexOf("\n");
  const message = unread.slice(0, end);
  unread = unread.slice(end + 1);
  return JSON.parse(message);
}

function send(message) {
  fs.writeSync(1, JSON.stringify(message) + "\n");
}

/** Makes a request of the host, such as playouts, sample or play, and returns its response. */
function ask(request) {
  send({ request });
  return receive() ?? process.exit();
}

/** Says a line with your move, in a game with talk=on. Your partners' are in view.messages. */
function say(text) {
  line = String(text);
}

/** Plays games. `choose` is given each view, and returns one of its moves. */
function run(choose) {
  for (let message = receive(); message; message = receive()) {
    const reply = message.type === "act" ? { move: choose(message.view) } : { ready: true };
    send(line ? { ...reply, say: line } : reply);
    line = "";
  }
}

module.exports = { ask, run, say };
