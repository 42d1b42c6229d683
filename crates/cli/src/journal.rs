//! `--resume`, and where the commands keep their journals.

use std::path::Path;

use clap::Args;
use minmaxer::Options;

/// Beside the model. It is there only while something is unfinished.
const FOLDER: &str = ".minmaxer";

#[derive(Args)]
pub struct Resume {
    /// Go on from where the same command was stopped or killed
    #[arg(long)]
    resume: bool,
}

impl Resume {
    pub fn options(&self, options: Options, model: &Path) -> Options {
        options.journal(model.with_file_name(FOLDER)).resume(self.resume)
    }
}
