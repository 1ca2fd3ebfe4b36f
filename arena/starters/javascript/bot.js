// A search bot for any game. It has each move played out to the end, and takes the best.
// Try it with `arena bot check FOLDER`. Print with console.error, since standard output is for replies.
const { ask, run, say } = require("./arena.js");

const GUESSES = 100; // at the hidden cards, for each move
let policy = "heuristic";

function choose(view) {
  // view.table is the position, and view.events is what has happened since your last move.
  // With talk=on, view.messages is what partners have said, and say("...") answers them.
  const moves = view.moves;
  if (moves.length === 1) return moves[0];

  // The playouts come off your clock, so they stop early if they take half of it.
  const seconds = (view.time_left ?? 1) / 2;
  const response = ask({ type: "playouts", moves, count: GUESSES, policy, seconds });
  if (response.error && policy === "heuristic") {
    policy = "random"; // a contest can bar the heuristic, and some games have none
    return choose(view);
  }
  if (response.error) throw new Error(response.error);

  const scores = response.scores;
  return moves[scores.indexOf(Math.max(...scores))];
}

run(choose);
