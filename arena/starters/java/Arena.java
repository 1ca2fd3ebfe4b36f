// Talks to the host: one JSON object a line, each way. You need not change this file.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Function;

public class Arena {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));
    private static String lineToSay = "";

    /** Makes a request of the host, such as playouts, sample or play, and returns its response. */
    public static Json ask(Map<String, ?> request) {
        send(Map.of("request", request));
        return receive();
    }

    /** Says a line with your move, in a game with talk=on. Your partners' are in the view's "messages". */
    public static void say(String text) {
        lineToSay = text;
    }

    /** Plays games. `choose` is given each view, and returns one of its moves. */
    public static void run(Function<Json, String> choose) {
        while (true) {
            Json message = receive();
            if (message.get("type").text().equals("act")) {
                lineToSay = "";
                String move = choose.apply(message.get("view"));
                send(lineToSay.isEmpty() ? Map.of("move", move) : Map.of("move", move, "say", lineToSay));
            } else {
                send(Map.of("ready", true));
            }
        }
    }

    private static void send(Map<String, ?> message) {
        System.out.println(Json.dump(message));
        System.out.flush();
    }

    /** Returns the host's next message, and exits once there are no more. */
    private static Json receive() {
        try {
            String line = INPUT.readLine();
            if (line == null) System.exit(0);
            return Json.parse(line);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
