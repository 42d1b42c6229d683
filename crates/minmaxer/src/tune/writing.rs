//! Which values must be written for a model to have a tuned setting.

use minmaxer_answers::{Failure, Named};
use minmaxer_ir::study::setting_text;

use crate::files::Files;
use crate::rules::Rules;
use crate::write::FileChange;
use crate::{Answer, Options};

/// Only those that differ, so that a parameter that stays keeps its formula. One that is worked out from another may
/// come to differ once that is written.
pub(crate) fn changes(files: &Files, set: &[Named]) -> Result<Answer<Vec<FileChange>>, Failure> {
    let mut options = Options::new();
    loop {
        let (rules, before) = (Rules::for_study(files, &options)?, options.set.len());
        let is_held =
            |(path, value): &&Named| rules.study.parameters.iter().any(|own| own.path == *path && own.value == *value);
        for (path, value) in set.iter().filter(|named| !is_held(named)) {
            options = options.set(path, setting_text(value));
        }
        if options.set.len() == before {
            return crate::write::changes(files, &options.set);
        }
    }
}
