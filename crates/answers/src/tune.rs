//! What `tune` found: a recommended setting, how it compares with the model's own, and what to beware of.

use crate::building::{Twin, derive};
use crate::{CheckStatus, Named, Setup, Value};

/// The answer of `tune`.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Tuning {
    pub setup: Setup,
    pub method: TuneMethod,
    pub ending: TuneEnding,
    /// All the games that were played, the last measurements among them. 0 if every term is exact.
    pub games: u64,
    /// How many different settings were measured, and how many of them were infeasible or failed in play.
    pub settings: usize,
    pub skipped: usize,
    /// What `vary` allows, in the order of every [`TunedSetting::set`].
    pub varied: Vec<Varied>,
    /// In the order of every [`TunedSetting::targets`].
    pub targets: Vec<Target>,
    /// The model's own values. `None` if they are infeasible or fail in play.
    pub before: Option<TunedSetting>,
    /// The recommended setting. `None` if no setting could be measured.
    pub after: Option<TunedSetting>,
    /// With several targets: settings that no other beats in all of them, from the best in the first target to the
    /// worst. The recommended one is among them.
    pub front: Vec<TunedSetting>,
    /// Where the search stood as it used up its budget. For pattern search, its start and then each of its moves.
    pub steps: Vec<TuneStep>,
    /// What to know before using the setting, each a sentence.
    pub warnings: Vec<String>,
}

/// How a tuning searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TuneMethod {
    /// Fits a local model to many settings, or tries them all if they are few.
    #[default]
    Model,
    /// One step along one axis at a time, as a baseline.
    Pattern,
}

/// Why the search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TuneEnding {
    /// Every setting was measured and, under noise, every other was clearly worse.
    TriedAll,
    /// No setting nearby is better.
    Settled,
    /// What is left to gain is too small to tell from noise.
    Noise,
    /// It was still improving when its games or settings ran out.
    Budget,
    Time,
    Interrupted,
}

/// A parameter or a cell that may change.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Varied {
    pub path: String,
    /// The model's own value.
    pub before: Value,
    /// For a number: the least and the most that is allowed.
    pub limits: Option<(Value, Value)>,
    /// Whether the model writes it as a percentage.
    pub is_percent: bool,
}

/// One `target` of the model.
#[derive(Clone, Debug, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct Target {
    /// As the model writes it.
    pub text: String,
    pub minimizes: bool,
}

/// A setting as it was measured after the search, on games that had no part in choosing it.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct TunedSetting {
    /// Every varied path with its value.
    pub set: Vec<Named>,
    pub targets: Vec<Quantity>,
    /// The name and the verdict of each check.
    pub checks: Vec<(String, CheckStatus)>,
    /// Each `mean`, `percentile`, `best` and `possible` of the targets and checks.
    pub terms: Vec<Quantity>,
    /// The mean of each measure that is a number or a truth, spread over names.
    pub measures: Vec<Quantity>,
    pub games: u64,
}

/// A number that was measured at one setting.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Quantity {
    pub name: String,
    pub value: f64,
    /// `None` where no games were sampled for it.
    pub stderr: Option<f64>,
    /// Whether it is the share of plays in which something is true.
    pub is_chance: bool,
}

/// Its targets are the search's own estimates, which may flatter.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct TuneStep {
    /// Played and measured so far.
    pub games: u64,
    pub settings: usize,
    /// Every varied path with its value.
    pub set: Vec<Named>,
    /// Empty where the setting could not be measured.
    pub targets: Vec<f64>,
}

impl Tuning {
    /// The label, as JSON has it. Only a search of every setting, each exact, proves anything.
    pub fn status(&self) -> &'static str {
        let is_proof = self.ending == TuneEnding::TriedAll && self.games == 0;
        match self.after.as_ref().map(TunedSetting::status) {
            Some(CheckStatus::Passed) if self.games > 0 => "estimated",
            Some(CheckStatus::Passed) if is_proof => "proven",
            Some(CheckStatus::Passed) => "best_found",
            Some(CheckStatus::Undecided) => "undecided",
            _ if is_proof => "infeasible",
            _ => "none_found",
        }
    }

    /// Each varied path whose recommended value is not the model's own, with that value.
    pub fn changes(&self) -> impl Iterator<Item = (&Varied, &Value)> {
        let values = self.after.iter().flat_map(|after| &after.set).map(|(_, value)| value);
        self.varied.iter().zip(values).filter(|(varied, value)| varied.before != **value)
    }
}

impl TunedSetting {
    /// The worst of the verdicts.
    pub fn status(&self) -> CheckStatus {
        CheckStatus::worst(self.checks.iter().map(|(_, status)| *status))
    }
}

impl Varied {
    /// One of its values as the model would write it, with every digit.
    pub fn words(&self, value: &Value) -> String {
        match value {
            Value::Real(real) if self.is_percent => format!("{}%", Value::Real(100.0 * real)),
            Value::Real(_) => value.to_string(),
            other => other.key(),
        }
    }
}

impl std::fmt::Display for Quantity {
    /// To the second digit of its standard error, or else to six digits.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (scale, unit) = if self.is_chance { (100.0, "%") } else { (1.0, "") };
        let exponent =
            |real: f64| format!("{real:e}").rsplit('e').next().and_then(|end| end.parse().ok()).unwrap_or(0_i32);
        let digits = match self.stderr.filter(|&stderr| stderr > 0.0) {
            Some(stderr) => exponent(self.value) - exponent(stderr) + 2,
            None => 6,
        };
        let value = scale * self.value;
        let digits = digits.max(exponent(value) + 1).clamp(1, 12) as usize;
        write!(out, "{}{unit}", Value::Real(format!("{value:.*e}", digits - 1).parse().unwrap_or(value)))
    }
}

impl TuneMethod {
    /// The label, as JSON has it.
    pub fn label(self) -> &'static str {
        match self {
            TuneMethod::Model => "model",
            TuneMethod::Pattern => "pattern",
        }
    }
}

impl TuneEnding {
    /// The label, as JSON has it.
    pub fn label(self) -> &'static str {
        match self {
            TuneEnding::TriedAll => "tried_all",
            TuneEnding::Settled => "settled",
            TuneEnding::Noise => "noise",
            TuneEnding::Budget => "budget",
            TuneEnding::Time => "time",
            TuneEnding::Interrupted => "interrupted",
        }
    }
}
