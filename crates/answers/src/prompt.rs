//! What a person who plays a seat is asked.

use crate::building::{Twin, derive};
use crate::{Event, Named, Value};

/// Holds nothing that the seat may not see.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Prompt {
    /// From 1.
    pub seat: usize,
    pub players: usize,
    pub decision: String,
    /// What has happened since this seat was last asked.
    pub news: Vec<Event>,
    /// The variables, and the sizes of the secret bags.
    pub view: Vec<Named>,
    /// All the options or, where there are too many, the first and the last.
    pub options: Vec<Value>,
    pub is_abridged: bool,
    /// The last reply, if it named no option.
    pub misread: Option<String>,
}

impl Prompt {
    /// Whether a reply may be an option's place in the list, from 1. That is so unless it could mean something else.
    pub fn is_numbered(&self) -> bool {
        !self.is_abridged && self.options.iter().all(|option| option.key().parse::<f64>().is_err())
    }
}
