//! How far to trust an answer, for a reader who has not met the labels before.

use minmaxer_charts::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub name: &'static str,
    pub meaning: &'static str,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Good,
    Doubt,
    Bad,
    Plain,
}

impl Label {
    pub const ONE_PLAY: Label = Label::new("One play", "an example, which says nothing of the odds", Tone::Plain);

    pub const fn new(name: &'static str, meaning: &'static str, tone: Tone) -> Label {
        Label { name, meaning, tone }
    }

    /// From the status as JSON has it.
    pub fn of(status: &str) -> Label {
        match status {
            "proven" => Label::new("Proven", "a proof, for these rules and settings", Tone::Good),
            "exact" => Label::new("Exact", "worked out in full, with no sampling", Tone::Good),
            "best_found" => Label::new("Best found", "not proven, so something better may exist", Tone::Doubt),
            "estimated" => Label::new("Estimated", "not exact, so each figure may be off", Tone::Doubt),
            "none_found" => Label::new("None found", "nothing was found, and nothing is ruled out", Tone::Doubt),
            "infeasible" => Label::new("Infeasible", "it is proven that the rules cannot all be met", Tone::Bad),
            "unbounded" => Label::new("Unbounded", "it is proven that the score has no limit", Tone::Bad),
            "passed" => Label::new("Passed", "true across the whole of each interval", Tone::Good),
            "failed" => Label::new("Failed", "something that should hold does not", Tone::Bad),
            "mistake" => Label::new("Mistake", "a model could not be checked", Tone::Bad),
            "unfinished" => Label::new("Unfinished", "it was cut short", Tone::Doubt),
            _ => Label::new("Undecided", "it could go either way", Tone::Doubt),
        }
    }
}

impl Tone {
    pub fn ink(self) -> Ink {
        match self {
            Tone::Good => Ink::Good,
            Tone::Doubt => Ink::Doubt,
            Tone::Bad => Ink::Bad,
            Tone::Plain => Ink::Muted,
        }
    }
}
