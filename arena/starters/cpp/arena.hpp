// Talks to the host: one JSON object a line, each way. You need not change this file.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

struct Json {
    enum Kind { Null, Boolean, Number, Text, List, Object };
    Kind kind = Null;
    double number = 0;  // 1 for true, and 0 for false
    std::string text;
    std::vector<Json> items;        // of a list, or the values of an object
    std::vector<std::string> keys;  // of an object

    Json() = default;
    Json(double value) : kind(Number), number(value) {}
    Json(std::string value) : kind(Text), text(std::move(value)) {}
    template <size_t N>
    Json(const char (&value)[N]) : kind(Text), text(value) {}

    static Json list(std::vector<Json> items) {
        Json json;
        json.kind = List;
        json.items = std::move(items);
        return json;
    }

    static Json object(std::vector<std::pair<std::string, Json>> members) {
        Json json;
        json.kind = Object;
        for (auto& [key, value] : members) {
            json.keys.push_back(key);
            json.items.push_back(std::move(value));
        }
        return json;
    }

    bool is_null() const { return kind == Null; }
    size_t size() const { return items.size(); }
    auto begin() const { return items.begin(); }
    auto end() const { return items.end(); }
    const Json& operator[](size_t place) const { return items.at(place); }

    bool has(const std::string& key) const { return place_of(key) < keys.size(); }

    const Json& operator[](const std::string& key) const {
        size_t place = place_of(key);
        if (place == keys.size()) throw std::out_of_range("There is no key " + key);
        return items[place];
    }

    std::string dump() const {
        if (kind == Null) return "null";
        if (kind == Boolean) return number ? "true" : "false";
        if (kind == Text) return quote(text);
        if (kind == Number) {
            char digits[32];
            std::snprintf(digits, sizeof digits, "%.17g", number);
            return digits;
        }
        std::string inside;
        for (size_t place = 0; place < items.size(); place++) {
            if (place > 0) inside += ",";
            if (kind == Object) inside += quote(keys[place]) + ":";
            inside += items[place].dump();
        }
        return kind == Object ? "{" + inside + "}" : "[" + inside + "]";
    }

    // Reads one value and moves past it. The host's JSON is always well formed.
    static Json parse(const char*& at) {
        skip_separators(at);
        Json json;
        if (*at == '"') {
            json = parse_text(at);
        } else if (*at == '[' || *at == '{') {
            json.kind = *at++ == '[' ? List : Object;
            for (skip_separators(at); *at != ']' && *at != '}'; skip_separators(at)) {
                if (json.kind == Object) json.keys.push_back(parse_text(at));
                json.items.push_back(parse(at));
            }
            at++;
        } else if (*at == 't' || *at == 'f') {
            json.kind = Boolean;
            json.number = *at == 't';
            at += *at == 't' ? 4 : 5;
        } else if (*at == 'n') {
            at += 4;
        } else {
            char* end;
            json = std::strtod(at, &end);
            at = end;
        }
        return json;
    }

private:
    size_t place_of(const std::string& key) const {
        size_t place = 0;
        while (place < keys.size() && keys[place] != key) place++;
        return place;
    }

    static void skip_separators(const char*& at) {
        while (*at == ' ' || *at == ',' || *at == ':') at++;
    }

    static std::string quote(const std::string& text) {
        std::string quoted = "\"";
        for (unsigned char letter : text) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                char escape[8];
                std::snprintf(escape, sizeof escape, "\\u%04x", letter);
                quoted += escape;
            } else {
                quoted += static_cast<char>(letter);
            }
        }
        return quoted + "\"";
    }

    static std::string parse_text(const char*& at) {
        std::string text;
        for (at++; *at != '"';) {
            if (*at != '\\') {
                text += *at++;
            } else if (at[1] == 'u') {
                unsigned long code = parse_escape(at);
                if (code >> 10 == 0xD800 >> 10 && at[0] == '\\' && at[1] == 'u') {  // half of a pair
                    code = 0x10000 + ((code & 0x3FF) << 10) + (parse_escape(at) & 0x3FF);
                }
                text += as_utf8(code);
            } else {
                size_t place = std::string("bfnrt").find(at[1]);
                text += place == std::string::npos ? at[1] : "\b\f\n\r\t"[place];
                at += 2;
            }
        }
        at++;
        return text;
    }

    static unsigned long parse_escape(const char*& at) {
        at += 6;
        return std::stoul(std::string(at - 4, 4), nullptr, 16);
    }

    static std::string as_utf8(unsigned long code) {
        int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
        std::string bytes(1, static_cast<char>(leads[more] | code >> 6 * more));
        while (more-- > 0) bytes += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
        return bytes;
    }
};

// Returns the host's next message, and exits once there are no more.
inline Json receive() {
    std::string line;
    if (!std::getline(std::cin, line)) std::exit(0);
    const char* at = line.c_str();
    return Json::parse(at);
}

// Makes a request of the host, such as playouts, sample or play, and returns its response.
inline Json ask(const Json& request) {
    std::cout << "{\"request\":" << request.dump() << "}" << std::endl;
    return receive();
}

inline std::string line_to_say;

// Says a line with your move, in a game with talk=on. Your partners' are in view["messages"].
inline void say(const std::string& text) { line_to_say = text; }

// Plays games. `choose` is given each view, and returns one of its moves.
inline void run(std::string (*choose)(const Json& view)) {
    std::ios::sync_with_stdio(false);
    while (true) {
        Json message = receive();
        std::string reply = "{\"ready\":true}";
        if (message["type"].text == "act") {
            line_to_say.clear();
            std::string move = choose(message["view"]);
            reply = Json::object({{"move", move}}).dump();
            if (!line_to_say.empty()) reply = Json::object({{"move", move}, {"say", line_to_say}}).dump();
        }
        std::cout << reply << std::endl;
    }
}
