//! What a search needs of a trial, and that as a line of the journal.

use minmaxer_tune::{Estimate, Sample, Trial};
use serde_json::{Value as Json, json};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Kept {
    pub games: u64,
    /// Or why the setting is skipped.
    pub sample: Result<Sample, String>,
    /// Why this falls short of a proof, though no games were played for it.
    pub doubt: Option<String>,
}

pub(super) fn key(trial: &Trial) -> String {
    format!("{:?} {:?}", trial.setting, trial.games)
}

impl Kept {
    /// Reals are kept as their bits, since a bound may be infinite.
    pub fn json(&self) -> Json {
        let term = |term: &Estimate| [term.value, term.stderr, term.low, term.high].map(f64::to_bits);
        let sample = match &self.sample {
            Ok(sample) => json!([sample.shape, sample.terms.iter().map(term).collect::<Vec<_>>()]),
            Err(why) => json!(why),
        };
        json!([self.games, sample, self.doubt])
    }

    pub fn of_json(line: &Json) -> Option<Kept> {
        let term = |term: &Json| {
            let [value, stderr, low, high] = [0, 1, 2, 3].map(|at| term[at].as_u64().map(f64::from_bits));
            Some(Estimate { value: value?, stderr: stderr?, low: low?, high: high? })
        };
        let sample = match &line[1] {
            Json::String(why) => Err(why.clone()),
            own => {
                let terms = own[1].as_array()?.iter().map(term).collect::<Option<_>>()?;
                Ok(Sample { shape: own[0].as_u64()?, terms, parts: Vec::new() })
            }
        };
        Some(Kept { games: line[0].as_u64()?, sample, doubt: line[2].as_str().map(String::from) })
    }
}
