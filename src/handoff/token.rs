//! Load tokens: names for handoffs that a person can say and type.

use crate::secrets::{MASK, masked};
use crate::{Error, Result};

const LONGEST_WORD: usize = 20;
/// Stand in for the words that a task lacks.
const FILLERS: [&str; 2] = ["next", "task"];

const STOP_WORDS: &str = "a about after again all also an and any are as at be been before but by can could \
    did do does for from had has have he her his how i if in into is it its just let lets ll me more my next no \
    not now of on once only or our out over please re she should so some than that the their them then there \
    these they this those to too up us ve was we were what when where which while who why will with would you your";

const RANDOM_WORDS: &str = "ant ape ash asp bass bat bay bear bee birch bison boar bream brook calf camel carp \
    cat cedar clam cliff cloud cod colt coral cove cow crab crane creek crow cub dawn deer dog dove duck dune \
    dusk eagle eel egret elk elm emu fern finch fir fjord fox frog gecko glen gnu goat goose grove gull hare \
    hawk hazel hen heron hill horse ibex ibis iris ivy jay kelp kite kiwi koala koi lake lamb lark lemur lily \
    lion llama lotus lynx maple marsh mink mole moose moss moth mouse mule newt oak orca otter owl palm panda \
    peak perch pike pine plum pond pony puma quail raven reed reef robin rook sage seal shark sheep sloth snail \
    stork swan teal tern tiger toad trout tuna vole wolf wren yak";

/// The words of `text` that carry its meaning, in lower case.
pub fn content_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(crate::base::text::lowercase).filter(|word| STOP_WORDS.split(' ').all(|stop| stop != word))
}

/// Two content words of `next_task` and a word drawn from the system's random source. Neither is part of a secret.
pub fn load_token(next_task: &str) -> Result<String> {
    let draw = getrandom::u32()
        .map_err(|error| Error::Failed { action: "draw a random number".to_owned(), source: error.into() })?;
    let next_task = &masked(next_task).replace(MASK, " ");
    let mut words: Vec<String> = Vec::new();
    // ASCII only, so that any keyboard can type the token.
    let usable =
        content_words(next_task).filter(|word| word.is_ascii() && (2..=LONGEST_WORD).contains(&word.len()));
    for word in usable.chain(FILLERS.map(String::from)) {
        if !words.contains(&word) {
            words.push(word);
        }
        if words.len() == 2 {
            break;
        }
    }
    let choices: Vec<&str> = RANDOM_WORDS.split(' ').collect();
    Ok(format!("{}-{}", words.join("-"), choices[draw as usize % choices.len()]))
}
