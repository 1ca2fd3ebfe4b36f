// A JSON value. You need not change this file.
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;

public class Json {
    private final Object value;

    private Json(Object value) { this.value = value; }

    public boolean isNull() { return value == null; }
    public boolean isTrue() { return (Boolean) value; }
    public double number() { return (Double) value; }
    public String text() { return (String) value; }
    public int size() { return items().size(); }
    public Json get(int place) { return items().get(place); }
    public boolean has(String key) { return members().containsKey(key); }

    public Json get(String key) {
        if (!has(key)) throw new NoSuchElementException("There is no key " + key);
        return members().get(key);
    }

    @SuppressWarnings("unchecked")
    public List<Json> items() { return (List<Json>) value; }

    @SuppressWarnings("unchecked")
    public Map<String, Json> members() { return (Map<String, Json>) value; }

    @Override
    public String toString() { return dump(value); }

    /** Writes a Json, a map, a list, text, a number, a boolean or null, in ASCII. */
    public static String dump(Object value) {
        if (value instanceof String) return quote((String) value);
        if (value instanceof List) {
            StringJoiner parts = new StringJoiner(",", "[", "]");
            for (Object item : (List<?>) value) parts.add(dump(item));
            return parts.toString();
        }
        if (value instanceof Map) {
            StringJoiner parts = new StringJoiner(",", "{", "}");
            for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
                parts.add(dump(member.getKey()) + ":" + dump(member.getValue()));
            }
            return parts.toString();
        }
        return String.valueOf(value);
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
                quoted.append(String.format("\\u%04x", (int) letter));
            } else {
                quoted.append(letter);
            }
        }
        return quoted.append('"').toString();
    }

    /** The host's JSON is always well formed. */
    public static Json parse(String line) { return new Parser(line).value(); }

    private static class Parser {
        private final String line;
        private int at = 0;

        Parser(String line) { this.line = line; }

        /** Returns the next letter that means anything, and leaves it unread. */
        char upcoming() {
            while (" ,:".indexOf(line.charAt(at)) >= 0) at++;
            return line.charAt(at);
        }

        Json value() {
            if (upcoming() == '"') return new Json(text());
            if (upcoming() == '[') {
                List<Json> items = new ArrayList<>();
                at++;
                while (upcoming() != ']') items.add(value());
                at++;
                return new Json(items);
            }
            if (upcoming() == '{') {
                Map<String, Json> members = new LinkedHashMap<>();
                at++;
                while (upcoming() != '}') members.put(text(), value());
                at++;
                return new Json(members);
            }
            int start = at;
            while (" ,]}".indexOf(line.charAt(at)) < 0) at++;
            String word = line.substring(start, at);
            if (word.equals("null")) return new Json(null);
            if (word.equals("true") || word.equals("false")) return new Json(word.equals("true"));
            return new Json(Double.parseDouble(word));
        }

        String text() {
            StringBuilder text = new StringBuilder();
            at++;
            for (char letter = line.charAt(at++); letter != '"'; letter = line.charAt(at++)) {
                text.append(letter == '\\' ? escaped() : letter);
            }
            return text.toString();
        }

        char escaped() {
            char letter = line.charAt(at++);
            if (letter == 'u') {
                at += 4;
                return (char) Integer.parseInt(line.substring(at - 4, at), 16);
            }
            int place = "bfnrt".indexOf(letter);
            return place < 0 ? letter : "\b\f\n\r\t".charAt(place);
        }
    }
}
