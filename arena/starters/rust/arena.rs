// Talks to the host: one JSON object a line, each way. You need not change this file.
#![allow(dead_code)]
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::iter::Peekable;
use std::ops::Index;
use std::str::Chars;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Boolean(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

/// A method that is asked for the wrong kind of value panics, and names its caller's line.
impl Json {
    pub fn object<const N: usize>(members: [(&str, Json); N]) -> Json {
        Json::Object(members.into_iter().map(|(key, value)| (key.to_string(), value)).collect())
    }

    pub fn has(&self, key: &str) -> bool {
        matches!(self, Json::Object(members) if members.contains_key(key))
    }

    #[track_caller]
    pub fn number(&self) -> f64 {
        match self {
            Json::Number(number) => *number,
            other => panic!("{other} is not a number"),
        }
    }

    #[track_caller]
    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            other => panic!("{other} is not text"),
        }
    }

    #[track_caller]
    pub fn items(&self) -> &[Json] {
        match self {
            Json::List(items) => items,
            other => panic!("{other} is not a list"),
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    #[track_caller]
    fn index(&self, key: &str) -> &Json {
        match self {
            Json::Object(members) if self.has(key) => &members[key],
            _ => panic!("there is no key {key}"),
        }
    }
}

impl From<f64> for Json {
    fn from(number: f64) -> Json {
        Json::Number(number)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::Text(text.to_string())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Json::Null => write!(out, "null"),
            Json::Boolean(value) => write!(out, "{value}"),
            Json::Number(number) => write!(out, "{number}"),
            Json::Text(text) => write!(out, "{}", quote(text)),
            Json::List(items) => {
                let parts: Vec<_> = items.iter().map(Json::to_string).collect();
                write!(out, "[{}]", parts.join(","))
            }
            Json::Object(members) => {
                let parts: Vec<_> =
                    members.iter().map(|(key, value)| format!("{}:{value}", quote(key))).collect();
                write!(out, "{{{}}}", parts.join(","))
            }
        }
    }
}

fn quote(text: &str) -> String {
    let mut inside = String::new();
    for letter in text.chars() {
        if letter < ' ' || letter == '"' || letter == '\\' {
            write!(inside, "\\u{:04x}", letter as u32).unwrap();
        } else {
            inside.push(letter);
        }
    }
    format!("\"{inside}\"")
}

type Letters<'a> = Peekable<Chars<'a>>;

/// Returns the next letter that means anything, and leaves it unread.
fn upcoming(letters: &mut Letters) -> char {
    while letters.next_if(|letter| " ,:".contains(*letter)).is_some() {}
    *letters.peek().unwrap()
}

/// Reads one value. The host's JSON is always well formed.
fn parse(letters: &mut Letters) -> Json {
    match upcoming(letters) {
        '"' => Json::Text(parse_text(letters)),
        '[' => {
            let mut items = Vec::new();
            letters.next();
            while upcoming(letters) != ']' {
                items.push(parse(letters));
            }
            letters.next();
            Json::List(items)
        }
        '{' => {
            let mut members = BTreeMap::new();
            letters.next();
            while upcoming(letters) != '}' {
                members.insert(parse_text(letters), parse(letters));
            }
            letters.next();
            Json::Object(members)
        }
        _ => {
            let mut word = String::new();
            while let Some(letter) = letters.next_if(|letter| !" ,]}".contains(*letter)) {
                word.push(letter);
            }
            match word.as_str() {
                "null" => Json::Null,
                "true" | "false" => Json::Boolean(word == "true"),
                digits => Json::Number(digits.parse().unwrap()),
            }
        }
    }
}

/// The host writes ASCII, with any other letter as escapes in UTF-16.
fn parse_text(letters: &mut Letters) -> String {
    let mut units = Vec::new();
    letters.next();
    loop {
        units.push(match letters.next().unwrap() {
            '"' => return String::from_utf16_lossy(&units),
            '\\' => match letters.next().unwrap() {
                'u' => u16::from_str_radix(&letters.take(4).collect::<String>(), 16).unwrap(),
                'b' => 8,
                't' => 9,
                'n' => 10,
                'f' => 12,
                'r' => 13,
                letter => letter as u16,
            },
            letter => letter as u16,
        });
    }
}

/// Returns the host's next message, and exits once there are no more.
fn receive() -> Json {
    let mut line = String::new();
    if std::io::stdin().read_line(&mut line).unwrap() == 0 {
        std::process::exit(0);
    }
    parse(&mut line.chars().peekable())
}

/// Makes a request of the host, such as playouts, sample or play, and returns its response.
pub fn ask(request: Json) -> Json {
    println!("{}", Json::object([("request", request)]));
    receive()
}

thread_local! {
    static LINE_TO_SAY: RefCell<Option<String>> = RefCell::new(None);
}

/// Says a line with your move, in a game with talk=on. Your partners' are in view["messages"].
pub fn say(text: &str) {
    LINE_TO_SAY.with(|line| line.replace(Some(text.to_string())));
}

/// Plays games. `choose` is given each view, and returns one of its moves.
pub fn run(mut choose: impl FnMut(&Json) -> String) {
    loop {
        let message = receive();
        let reply = match message["type"].text() {
            "act" => ("move", Json::Text(choose(&message["view"]))),
            _ => ("ready", Json::Boolean(true)),
        };
        match LINE_TO_SAY.with(RefCell::take) {
            Some(line) => println!("{}", Json::object([reply, ("say", Json::Text(line))])),
            None => println!("{}", Json::object([reply])),
        }
    }
}
