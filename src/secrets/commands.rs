//! Passwords that are a program's arguments. An option means one only to its own program: `mkdir -p` takes none.

use super::cookies;
use super::words::{Found, QUOTES, Word, is_among, is_stand_in, quoted};

/// In a sentence, a program's name is forgotten after this many words.
const MOST_ARGUMENTS: u8 = 40;
/// What follows `-p` in the options of `find`, which may be given a folder named `mysql`.
const OPTIONS_OF_FIND: &str = "ath erm rint rint0 rintf rune";
/// Words that follow an option when a sentence is about it.
const ABOUT_AN_OPTION: &str =
    "and argument arguments flag flags for in instead is on option options or to was with";

/// How an option's value holds the secret.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    /// All of it.
    Password,
    /// All of it, but only with no space before it: `mysql -p shop` asks for the password of database `shop`.
    AttachedPassword,
    /// `user:password`.
    Login,
    /// `a=1; b=2`.
    Cookies,
}

type Options = &'static [(&'static str, Value)];

const OF_ANY_PROGRAM: Options = &[
    ("--password", Value::Password),
    ("--passphrase", Value::Password),
    ("--pass", Value::Password),
    ("--requirepass", Value::Password),
    ("-storepass", Value::Password),
    ("-keypass", Value::Password),
];

fn options_of(program: &str, previous: &str) -> Option<Options> {
    use Value::{AttachedPassword, Cookies, Login, Password};
    Some(match program {
        "mysql" | "mysqladmin" | "mysqlcheck" | "mysqldump" | "mysqlimport" | "mysqlsh" | "mariadb"
        | "mariadb-admin" | "mariadb-dump" | "7z" | "7za" | "unrar" => &[("-p", AttachedPassword)],
        "sshpass" | "mongo" | "mongosh" | "mongodump" | "mongoexport" | "mongoimport" | "mongorestore"
        | "cqlsh" | "cypher-shell" => &[("-p", Password)],
        "login" if is_among("az docker oc podman registry skopeo", program_in(previous)) => {
            &[("-p", Password)]
        }
        "redis-cli" | "valkey-cli" | "redis-benchmark" => &[("-a", Password)],
        "sqlcmd" | "ipmitool" | "mosquitto_pub" | "mosquitto_sub" | "unzip" | "zip" => &[("-P", Password)],
        "ldapadd" | "ldapmodify" | "ldapsearch" => &[("-w", Password)],
        "openssl" => &[("pass:", AttachedPassword)],
        "curl" => &[
            ("-u", Login),
            ("-U", Login),
            ("--user", Login),
            ("--proxy-user", Login),
            ("-b", Cookies),
            ("--cookie", Cookies),
        ],
        "http" | "https" | "xh" => &[("-a", Login), ("--auth", Login)],
        _ => return None,
    })
}

/// The command that the words so far belong to.
#[derive(Default)]
pub(super) struct Command {
    options: Options,
    arguments_left: u8,
    is_in_quotes: bool,
    /// The command is `sshpass`, whose options end where the program that it runs begins.
    runs_another: bool,
}

impl Command {
    pub fn read(&mut self, word: Word, found: Found) {
        if word.text.starts_with(['-', 'p']) {
            let own = if self.arguments_left > 0 { self.options } else { &[] };
            for &(option, value) in own.iter().chain(OF_ANY_PROGRAM) {
                if let Some(argument) = argument_of(word, option, value) {
                    value.find_in(argument, found);
                }
            }
        }
        self.is_in_quotes ^= word.text.matches(QUOTES).count() % 2 == 1;
        let is_separator = matches!(word.text, "|" | "||" | "&&") || word.text.ends_with([';', '`']);
        let is_over = (is_separator && !self.is_in_quotes)
            || (self.runs_another && !word.text.starts_with('-'))
            || (word.text != "\\" && word.is_line_end(word.text));
        self.arguments_left = if is_over { 0 } else { self.arguments_left.saturating_sub(1) };
        let program = program_in(word.text);
        if let Some(options) = options_of(program, word.previous)
            && !word.is_line_end(word.text)
            // In `curl -H Accept:application/zip` and `mysql -h mongo`, the name is an argument.
            && (self.arguments_left == 0 || !(word.text.contains('/') || word.previous.starts_with('-')))
        {
            let runs_another = program == "sshpass";
            *self = Self { options, arguments_left: MOST_ARGUMENTS, is_in_quotes: false, runs_another };
        }
    }
}

/// `mysql` in `/usr/bin/mysql`, `$(mysql` or `"cd db\nmysql.exe`.
fn program_in(word: &str) -> &str {
    let word = word.strip_suffix(".exe").unwrap_or(word);
    let before = word.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let name = &word[before.len()..];
    name.strip_prefix('n').filter(|_| before.ends_with('\\')).unwrap_or(name)
}

/// The value that `word` gives to `option`, without its quotes.
fn argument_of<'a>(word: Word<'a>, option: &str, value: Value) -> Option<&'a str> {
    let is_short = option.len() == 2;
    // As in `curl -fsSu`.
    let ends_a_group = || {
        let others = word.text.strip_prefix('-').and_then(|letters| letters.strip_suffix(&option[1..]));
        is_short
            && value == Value::Login
            && others.is_some_and(|others| others.bytes().all(|b| b.is_ascii_alphabetic()))
    };
    let attached = word.text.strip_prefix(option).or_else(|| ends_a_group().then_some(""))?;
    let given = match attached {
        "" if value == Value::AttachedPassword || word.is_line_end(word.text) => return None,
        "" => Some(word.following(1)).filter(|next| !next.starts_with(['-', '|', '&']))?,
        _ if is_short || value == Value::AttachedPassword => attached,
        _ => attached.strip_prefix('=')?,
    };
    // JSON has a backslash before each quote.
    let in_quotes = quoted(word.onward_from(given.trim_start_matches('\\')));
    let argument = match in_quotes {
        _ if value == Value::Cookies => return Some(word.onward_from(given)),
        Some(inside) => inside.trim_end_matches('\\'),
        None => {
            let given = given.split("\\n").next()?.trim_start_matches('\\').trim_start_matches(QUOTES);
            let given = given.split("\",").next()?;
            given.trim_end_matches(['"', '\'', '`', '\\', ',', '.', ';', ')', '}', ']'])
        }
    };
    let ordinary = if attached.is_empty() { ABOUT_AN_OPTION } else { OPTIONS_OF_FIND };
    Some(argument).filter(|argument| !is_among(ordinary, argument))
}

impl Value {
    fn find_in(self, argument: &str, found: Found) {
        if self == Self::Cookies {
            cookies::find(argument, found);
            return;
        }
        let secret = match (self, argument.split_once(':')) {
            // With no password, the user's name is a key.
            (Self::Login, Some((user, ""))) if user.len() >= 16 => user,
            (Self::Login, Some((_, password))) => password.trim_start_matches(QUOTES),
            (Self::Login, None) => return,
            (_, Some(_)) if is_port_mapping(argument) => return,
            _ => argument,
        };
        if secret.contains(char::is_alphanumeric) && !is_stand_in(secret) && !secret.starts_with('{') {
            found(secret);
        }
    }
}

/// As in `docker run --name mongo -p 27017:27017`.
fn is_port_mapping(argument: &str) -> bool {
    argument.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b':' | b'.'))
}
