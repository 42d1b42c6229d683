//! `minmaxer solve book.xlsx`: the options that say what to solve, and the copy that holds the answer.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;
use minmaxer::{Answer, Diagnostic, Failure, Model, Options, Solution};

use crate::forms::warnings_of;
use crate::out::Out;
use crate::session::Session;

#[derive(Args)]
#[command(next_help_heading = "For a workbook")]
pub struct Cells {
    /// The sheet whose Solver model to use, if the workbook has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The cell to make as large as can be, in place of any objective that Solver saved
    #[arg(long, value_name = "CELL", conflicts_with = "minimize")]
    maximize: Option<String>,
    /// The cell to make as small as can be
    #[arg(long, value_name = "CELL")]
    minimize: Option<String>,
    /// Cells to decide, as in B2:B5=0..10 or B2=0.. with no upper end. Solver's settings are then not used. May be repeated
    #[arg(long, value_name = "RANGE=LO..HI", value_parser = change)]
    change: Vec<(String, f64, f64)>,
    /// Every cell that is decided holds a whole number
    #[arg(long)]
    whole: bool,
    /// A formula that must be true, as in "B7 <= 100". May be repeated
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    require: Vec<String>,
}

impl Cells {
    /// They mean nothing to a `.game` file, so there they are a slip.
    pub fn add_to(&self, options: Options, model: &Model) -> Result<Options, Failure> {
        let given = [
            ("--sheet", self.sheet.is_some()),
            ("--maximize", self.maximize.is_some()),
            ("--minimize", self.minimize.is_some()),
            ("--change", !self.change.is_empty()),
            ("--whole", self.whole),
            ("--require", !self.require.is_empty()),
        ];
        if let Some((option, _)) = given.iter().find(|(_, is_given)| *is_given && !model.is_workbook()) {
            return Err(only_for_workbooks(option));
        }
        let options = self.sheet.iter().fold(options.whole(self.whole), Options::sheet);
        let options = self.maximize.iter().fold(options, Options::maximize);
        let options = self.minimize.iter().fold(options, Options::minimize);
        let options =
            self.change.iter().fold(options, |options, (cells, low, high)| options.change(cells, *low..=*high));
        Ok(self.require.iter().fold(options, Options::require))
    }
}

fn only_for_workbooks(option: &str) -> Failure {
    Diagnostic::unplaced(format!("`{option}` is for a workbook, and this model is not one"))
        .hint("a `.game` file says itself what is chosen, required and scored")
        .into()
}

fn change(text: &str) -> Result<(String, f64, f64), String> {
    let form = || "write the cells and their range, as in B2:B5=0..10".to_string();
    let (cells, range) = text.rsplit_once('=').ok_or_else(form)?;
    let (low, high) = range.split_once("..").ok_or_else(form)?;
    let end = |text: &str, open: f64| {
        let text = text.trim().replace('_', "");
        let (digits, scale) = text.strip_suffix('%').map_or((&*text, 1.0), |digits| (digits, 100.0));
        let number = digits.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number / scale);
        if text.is_empty() { Ok(open) } else { number.ok_or_else(|| format!("`{text}` is not a number")) }
    };
    Ok((cells.trim().to_string(), end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?))
}

/// Where the workbook goes with the answer in it.
pub struct Copy<'a> {
    out: Out<'a>,
    /// The user's own file, if that is the place, and when it was last saved.
    replaced: Option<(PathBuf, Option<SystemTime>)>,
}

impl<'a> Copy<'a> {
    /// `None` if `out` asks for another form, or for nothing.
    pub fn new(
        file: &Path,
        model: &Model,
        out: Option<&Path>,
        replaces: bool,
        session: &'a Session,
    ) -> Result<Option<Self>, Failure> {
        let ending = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let out = out.filter(|out| model.is_workbook() && matches!(ending(out).as_str(), "xlsx" | "xlsm"));
        match out {
            _ if replaces && !model.is_workbook() => Err(only_for_workbooks("--write")),
            _ if replaces => Ok(Some(Copy {
                out: Out::beside_inputs(file, &[], session)?,
                replaced: Some((file.into(), saved_at(file))),
            })),
            None => Ok(None),
            Some(out) if out.canonicalize().is_ok_and(|out| file.canonicalize().is_ok_and(|file| file == out)) => {
                Err(Diagnostic::unsaved(out, "it is the workbook itself")
                    .hint("pick another name, or replace it with `--write`")
                    .into())
            }
            Some(out) if ending(out) != ending(file) => {
                let hint = format!("call it `{}`", out.with_extension(ending(file)).display());
                Err(Diagnostic::unsaved(out, "Excel opens a copy only if it has the same ending as the workbook")
                    .hint(hint)
                    .into())
            }
            Some(out) => Ok(Some(Copy { out: Out::beside_inputs(out, &[], session)?, replaced: None })),
        }
    }

    pub fn save(&self, model: &Model, answer: &Answer<Solution>, options: &Options) -> Result<(), Failure> {
        if answer.verdict.best().is_none() {
            return self.out.skip("There are no values to put in");
        }
        let copy = model.solved_copy(answer, options)?;
        self.out.session.warn(&warnings_of(&copy));
        if let Some((file, _)) = self.replaced.as_ref().filter(|(file, then)| saved_at(file) != *then) {
            let message = format!("`{}` was changed during the search, so it was not replaced", file.display());
            return Err(Diagnostic::unplaced(message).hint("solve it again").into());
        }
        self.out.write(&copy.result)
    }
}

fn saved_at(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|metadata| metadata.modified()).ok()
}
