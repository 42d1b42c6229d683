//! The two forms in which a playtest plays a model: one that is watched from inside, and one that is quick.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use minmaxer_answers::{Diagnostic, Failure};
use minmaxer_game::Site;
use minmaxer_ir::{Column, Entry, MOST_RESULTS, Program, Watched};
use minmaxer_native::NativePlayout;

use super::sampling::unsliced;
use crate::Options;
use crate::engine::{Roomy, playout, roomy_form};
use crate::files::Files;
use crate::rules::{Rules, warning};

/// Both give the same play for a seed, and their first results are the cells of the measures.
pub(super) struct Forms {
    pub rules: Rules,
    pub columns: Vec<Column>,
    pub watched: Watched,
    pub stepping: Roomy,
    measuring: Program,
    quick: OnceLock<Option<NativePlayout>>,
}

impl Forms {
    /// `is_long` says that the quick form is sure to be needed, so that another thread may build it meanwhile.
    pub fn new(
        files: &Files,
        options: &Options,
        is_long: bool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Forms, Failure> {
        let rules = Rules::compile(files, options)?;
        let measures = rules.program.measures();
        let (measuring, columns) = rules.program.asking_all(&measures);
        let lined = Rules::compile(files, &Options { lines: true, ..options.clone() })?;
        let watched = Watched::new(&lined.program.asking_all(&measures).0);
        let quick = OnceLock::new();
        let (stepping, _) = rayon::join(
            || Roomy::new(&rules, &watched.program, unsliced(options), warnings),
            || is_long.then(|| quick.get_or_init(|| quick_form(&rules, &measuring, options))).is_some(),
        );
        let names = BTreeSet::from_iter(columns.iter().map(|column| column.name.clone()));
        let has_part = |start: String| names.range(start.clone()..).next().is_some_and(|own| own.starts_with(&start));
        let is_counted =
            |name: &str| names.contains(name) || has_part(format!("{name}[")) || has_part(format!("{name}."));
        warnings.extend(measures.iter().filter(|name| !is_counted(name)).map(|name| {
            warning(format!("the measure `{name}` is left out, since it has no entries or more than {MOST_RESULTS}"))
                .hint("measure a part of it, or a number such as its `sum`")
        }));
        Ok(Forms { stepping: stepping?, rules, columns, watched, measuring, quick })
    }

    /// `None` where there is no machine code, and all games are watched.
    pub fn quick(&self, options: &Options) -> Option<&NativePlayout> {
        self.quick.get_or_init(|| quick_form(&self.rules, &self.measuring, options)).as_ref()
    }

    pub fn quick_results(&self) -> usize {
        self.measuring.goal.terms.len()
    }
}

fn quick_form(rules: &Rules, measuring: &Program, options: &Options) -> Option<NativePlayout> {
    let first_dial = Site(measuring.sites.len() as u32);
    playout(roomy_form(rules, measuring, unsliced(options)).ok()?, Entry::Start { first_dial }, 0, options)
}
