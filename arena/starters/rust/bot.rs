// A search bot for any game. It has each move played out to the end, and takes the best.
// Try it with `arena bot check FOLDER`. Print with eprintln!, since standard output is for replies.
mod arena;
use arena::{ask, run, Json};

const GUESSES: f64 = 100.0; // at the hidden cards, for each move

fn choose(view: &Json) -> String {
    // view["table"] is the position, and view["events"] is what has happened since your last move.
    // With talk=on, view["messages"] is what partners have said, and arena::say("...") answers them.
    let moves = view["moves"].items();
    if moves.len() == 1 {
        return moves[0].text().to_string();
    }

    // A contest can bar the heuristic, and some games have none.
    let mut response = play_out(view, "heuristic");
    if response.has("error") {
        response = play_out(view, "random");
    }
    assert!(!response.has("error"), "{}", response["error"]);

    let scores = response["scores"].items();
    let mut best = 0;
    for place in 1..scores.len() {
        if scores[place].number() > scores[best].number() {
            best = place;
        }
    }
    moves[best].text().to_string()
}

fn play_out(view: &Json, policy: &str) -> Json {
    // The playouts come off your clock, so they stop early if they take half of it.
    let seconds = match view["time_left"] {
        Json::Number(time_left) => time_left / 2.0,
        _ => 0.5,
    };
    ask(Json::object([
        ("type", "playouts".into()),
        ("moves", view["moves"].clone()),
        ("count", GUESSES.into()),
        ("policy", policy.into()),
        ("seconds", seconds.into()),
    ]))
}

fn main() {
    run(choose);
}
