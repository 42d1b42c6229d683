//! `--out FILE`: all that can be checked is checked before the work, and the file is replaced in one step.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use minmaxer::report::Page;
use minmaxer::{Answer, Diagnostic, Drafts, Failure, Model, Options};

use crate::forms::Forms;
use crate::session::Session;
use crate::terminal;

pub struct Out<'a> {
    /// As the user wrote it.
    path: PathBuf,
    form: Form,
    pub session: &'a Session,
}

enum Form {
    Json,
    Csv,
    Xlsx,
    Page(PageForm),
}

#[derive(Clone, Copy)]
pub enum PageForm {
    Html,
    Svg,
    Png,
    Markdown,
}

impl PageForm {
    pub fn of(ending: &str) -> Option<PageForm> {
        match ending {
            "html" | "htm" => Some(PageForm::Html),
            "svg" => Some(PageForm::Svg),
            "png" => Some(PageForm::Png),
            "md" => Some(PageForm::Markdown),
            _ => None,
        }
    }
}

/// With all that came with the answer.
pub fn recorded<T>(page: Page, answer: &Answer<T>) -> Page {
    page.with_parameters(&answer.parameters).with_sources(&answer.sources, &answer.warnings)
}

/// Records the words that asked the question, if any did.
pub fn with_command(page: Page, words: &[OsString], caveat: Option<&'static str>) -> Page {
    let page = caveat.into_iter().fold(page, Page::with_caveat);
    if words.is_empty() { page } else { page.with_command(words.iter().map(|word| word.to_string_lossy())) }
}

impl<'a> Out<'a> {
    pub fn new(path: &Path, model: &Model, options: &Options, session: &'a Session) -> Result<Self, Failure> {
        Out::by_ending(path, session, || Ok(model.validate(options)?.paths))
    }

    /// For an answer about several models. It may not be one of `inputs`.
    pub fn for_inputs(path: &Path, inputs: &[PathBuf], session: &'a Session) -> Result<Self, Failure> {
        Out::by_ending(path, session, || Ok(inputs.to_vec()))
    }

    fn by_ending(
        path: &Path,
        session: &'a Session,
        inputs: impl FnOnce() -> Result<Vec<PathBuf>, Failure>,
    ) -> Result<Self, Failure> {
        let form = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "json" => Form::Json,
            "csv" => Form::Csv,
            "xlsx" => Form::Xlsx,
            other => Form::Page(PageForm::of(other).ok_or_else(|| {
                Diagnostic::unsaved(
                    path,
                    "its ending must be `.html`, `.svg`, `.png`, `.md`, `.json`, `.csv` or `.xlsx`",
                )
                .hint("`.html` is a report with charts, `.json` holds the whole answer, and `.csv` its main table")
            })?),
        };
        Out::checked(path, form, session, inputs)
    }

    /// For a file whose form the caller has settled. It may not be one of `inputs`.
    pub fn beside_inputs(path: &Path, inputs: &[PathBuf], session: &'a Session) -> Result<Self, Failure> {
        Out::checked(path, Form::Json, session, || Ok(inputs.to_vec()))
    }

    fn checked(
        path: &Path,
        form: Form,
        session: &'a Session,
        inputs: impl FnOnce() -> Result<Vec<PathBuf>, Failure>,
    ) -> Result<Self, Failure> {
        if let Ok(existing) = path.canonicalize()
            && inputs()?.contains(&existing)
        {
            return Err(Diagnostic::unsaved(path, "it is one of the model's own files")
                .hint("pick another name")
                .into());
        }
        // A draft that is dropped shows that the file can be saved, and leaves nothing.
        drop(Drafts::new().with(path, [])?);
        Ok(Out { path: path.into(), form, session })
    }

    /// Saves the form that the file's ending asks for. Only a plan that is missing leaves an answer with no table.
    pub fn save(&self, answer: &dyn Forms) -> Result<(), Failure> {
        match self.form {
            Form::Json => self.write(answer.json()),
            Form::Csv => answer.book().csv().map_or_else(|| self.skip("There is no plan"), |csv| self.write(csv)),
            Form::Xlsx => self.write(answer.book().xlsx().map_err(|why| Diagnostic::unsaved(&self.path, &why))?),
            Form::Page(form) => self.write_page(form, answer.page()),
        }
    }

    /// It records the command that is running.
    pub fn write_page(&self, form: PageForm, page: Page) -> Result<(), Failure> {
        let page = with_command(page, &self.session.host.arguments, self.session.caveat());
        match form {
            PageForm::Html => self.write(page.html()),
            PageForm::Svg => self.write(page.svg()),
            PageForm::Png => self.write(page.png()),
            PageForm::Markdown => self.write(page.markdown()),
        }
    }

    pub fn page_form(&self) -> Option<PageForm> {
        if let Form::Page(form) = self.form { Some(form) } else { None }
    }

    /// Whether the file lists rows for a spreadsheet.
    pub fn is_table(&self) -> bool {
        matches!(self.form, Form::Csv | Form::Xlsx)
    }

    pub fn is_workbook(&self) -> bool {
        matches!(self.form, Form::Xlsx)
    }

    pub fn skip(&self, why: &str) -> Result<(), Failure> {
        self.session.caution(&format!("{why}, so {} was not saved.\n", self.shown()));
        Ok(())
    }

    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<(), Failure> {
        Out::write_all(&[(self, content.as_ref())])
    }

    /// All of them, or none.
    pub fn write_all(files: &[(&Out, &[u8])]) -> Result<(), Failure> {
        files.iter().try_fold(Drafts::new(), |drafts, (out, content)| drafts.with(&out.path, content))?.save()?;
        files.iter().for_each(|(out, _)| out.session.tell(&format!("Saved {}\n", out.shown())));
        Ok(())
    }

    fn shown(&self) -> String {
        terminal::quoted(&self.path.to_string_lossy())
    }
}
