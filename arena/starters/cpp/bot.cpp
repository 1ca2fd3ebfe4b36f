// A search bot for any game. It has each move played out to the end, and takes the best.
// Try it with `arena bot check FOLDER`. Print to std::cerr, since standard output is for replies.
#include "arena.hpp"

const double GUESSES = 100;  // at the hidden cards, for each move
std::string policy = "heuristic";

std::string choose(const Json& view) {
    // view["table"] is the position, and view["events"] is what has happened since your last move.
    // With talk=on, view["messages"] is what partners have said, and say("...") answers them.
    const Json& moves = view["moves"];
    if (moves.size() == 1) return moves[0].text;

    // The playouts come off your clock, so they stop early if they take half of it.
    double seconds = (view["time_left"].is_null() ? 1 : view["time_left"].number) / 2;
    Json response = ask(Json::object({
        {"type", "playouts"},
        {"moves", moves},
        {"count", GUESSES},
        {"policy", policy},
        {"seconds", seconds},
    }));
    if (response.has("error") && policy == "heuristic") {
        policy = "random";  // a contest can bar the heuristic, and some games have none
        return choose(view);
    }
    if (response.has("error")) throw std::runtime_error(response["error"].text);

    const Json& scores = response["scores"];
    size_t best = 0;
    for (size_t place = 1; place < scores.size(); place++) {
        if (scores[place].number > scores[best].number) best = place;
    }
    return moves[best].text;
}

int main() { run(choose); }
