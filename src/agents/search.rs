//! What the arguments of `grep` or `rg` say about its output.

/// Long options that leave every line of output starting with a name or a line number, as usual.
const USUAL_OPTIONS: &str = "after-context before-context binary-files case-sensitive color colour context exclude \
    exclude-dir extended-regexp fixed-strings follow glob hidden iglob ignore-case include invert-match line-number \
    max-columns max-count max-depth multiline no-heading no-ignore no-messages only-matching pcre2 perl-regexp \
    recursive regexp smart-case sort text type type-not with-filename word-regexp";
/// Those of them whose value may be the next word.
const OPTIONS_WITH_VALUE: &str = "after-context before-context context exclude exclude-dir glob iglob include \
    max-columns max-count max-depth regexp sort type type-not";

#[derive(Default)]
pub(super) struct Search<'a> {
    pub numbers_lines: bool,
    /// Every option is known to leave the start of each line alone.
    pub has_usual_lines: bool,
    /// The last file or folder named.
    pub last_operand: Option<&'a str>,
}

pub(super) fn parse<'a>(program: &str, arguments: &'a [String]) -> Search<'a> {
    let (usual_letters, letters_with_value) = match program {
        "rg" => (".FHILPSUahinosuvwx", "ABCEMTdefgjmt"),
        _ => ("EFGHIPRahinorsvwx", "ABCDdefm"),
    };
    let is_listed = |list: &str, name: &str| list.split_whitespace().any(|listed| listed == name);
    let mut search = Search { has_usual_lines: true, ..Search::default() };
    let (mut words, mut operands, mut has_pattern) =
        (arguments.iter().map(String::as_str), Vec::new(), false);
    while let Some(word) = words.next() {
        let mut takes_next_word = false;
        if word == "--" {
            operands.extend(words.by_ref());
        } else if let Some(option) = word.strip_prefix("--") {
            let name = option.split('=').next().unwrap_or_default();
            search.numbers_lines |= name == "line-number";
            search.has_usual_lines &= is_listed(USUAL_OPTIONS, name);
            has_pattern |= name == "regexp";
            takes_next_word = is_listed(OPTIONS_WITH_VALUE, option);
        } else if let Some(letters) = word.strip_prefix('-') {
            for (at, letter) in letters.char_indices() {
                if letters_with_value.contains(letter) {
                    has_pattern |= matches!(letter, 'e' | 'f');
                    takes_next_word = at + 1 == letters.len();
                    break;
                }
                search.numbers_lines |= letter == 'n';
                search.has_usual_lines &= usual_letters.contains(letter) || letter.is_ascii_digit();
            }
        } else {
            // An expansion could bring options of its own.
            search.has_usual_lines &= !word.starts_with(['$', '`']) || word.contains('/');
            operands.push(word);
        }
        if takes_next_word {
            words.next();
        }
    }
    search.last_operand = operands.into_iter().skip(usize::from(!has_pattern)).next_back();
    search
}
