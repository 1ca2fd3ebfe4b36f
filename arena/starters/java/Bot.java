// A search bot for any game. It has each move played out to the end, and takes the best.
// Try it with `arena bot check FOLDER`. Print to System.err, since standard output is for replies.
import java.util.Map;

public class Bot {
    static final int GUESSES = 100; // at the hidden cards, for each move
    static String policy = "heuristic";

    static String choose(Json view) {
        // view.get("table") is the position, and "events" is what has happened since your last move.
        // With talk=on, "messages" is what partners have said, and Arena.say("...") answers them.
        Json moves = view.get("moves");
        if (moves.size() == 1) return moves.get(0).text();

        // The playouts come off your clock, so they stop early if they take half of it.
        double seconds = (view.get("time_left").isNull() ? 1 : view.get("time_left").number()) / 2;
        Json response = Arena.ask(Map.of(
            "type", "playouts",
            "moves", moves,
            "count", GUESSES,
            "policy", policy,
            "seconds", seconds));
        if (response.has("error") && policy.equals("heuristic")) {
            policy = "random"; // a contest can bar the heuristic, and some games have none
            return choose(view);
        }
        if (response.has("error")) throw new IllegalStateException(response.get("error").text());

        Json scores = response.get("scores");
        int best = 0;
        for (int place = 1; place < scores.size(); place++) {
            if (scores.get(place).number() > scores.get(best).number()) best = place;
        }
        return moves.get(best).text();
    }

    public static void main(String[] arguments) {
        Arena.run(Bot::choose);
    }
}
