// A MMOIST bot in JavaScript. One JSON object a line comes in, and each gets one line in reply.
const readline = require("node:readline");

const FAVOURITES = ["pay", "hire", "play", "submit", "done"];

function choose(view) {
  // Playing a card must not spend the BP that a manuscript needs.
  const { hand, bp, ap } = view.table.me;
  const isTooDear = (move) =>
    ap > 0 && hand.some((card) => move === `play ${card.name}` && card.bp === bp);
  for (const kind of FAVOURITES) {
    const move = view.moves.find((each) => each.split(" ")[0] === kind && !isTooDear(each));
    if (move) return move;
  }
  return view.moves[0];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  // Standard output is for replies alone. Use console.error for anything else.
  const reply = message.type === "act" ? { move: choose(message.view) } : { ready: true };
  console.log(JSON.stringify(reply));
});
