//! Opens workbooks in LibreOffice, which works out every formula afresh. It takes seconds to start, so give it all the
//! files of a test at once.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// Commas, quotes and UTF-8; values in full and not as shown; a file for each sheet.
const EVERY_SHEET_AS_CSV: &str = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,false,false,false,false,-1";
/// Left to itself, LibreOffice trusts saved values.
const ALWAYS_RECALCULATE: &str = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="ODFRecalcMode"><value>0</value></prop></item>
</oor:items>"#;

/// With settings of its own, so that several can run side by side.
pub struct LibreOffice(TempDir);

impl LibreOffice {
    pub fn new() -> LibreOffice {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("settings/user")).unwrap();
        fs::write(folder.path().join("settings/user/registrymodifications.xcu"), ALWAYS_RECALCULATE).unwrap();
        LibreOffice(folder)
    }

    /// Opens and recalculates the files, whose names differ before their endings, for `rows` to read.
    pub fn recalculate(&self, files: &[PathBuf]) {
        self.convert(files, EVERY_SHEET_AS_CSV);
    }

    /// The file as LibreOffice saves it with this ending.
    pub fn saved_as(&self, file: PathBuf, ending: &str) -> Vec<u8> {
        let saved = self.0.path().join(file.with_extension(ending).file_name().unwrap());
        self.convert(&[file], ending);
        fs::read(saved).unwrap()
    }

    /// A sheet's cells from A1 on. `book` is the file's name without its ending.
    #[track_caller]
    pub fn rows(&self, book: &str, sheet: &str) -> Vec<Vec<String>> {
        let text = fs::read_to_string(self.0.path().join(format!("{book}-{sheet}.csv")));
        // A reader of CSV skips an empty line, which is an empty row of a sheet with one column.
        let text = text.expect("LibreOffice found the sheet").replace("\n\n", "\n\"\"\n");
        let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
    }

    fn convert(&self, files: &[PathBuf], form: &str) {
        let settings = format!("-env:UserInstallation=file://{}", self.0.path().join("settings").display());
        let mut command = Command::new("soffice");
        command.args([&settings, "--headless", "--convert-to", form, "--outdir"]).arg(self.0.path()).args(files);
        let output =
            command.env("LC_ALL", "C.UTF-8").output().expect("LibreOffice is installed; `scripts/test` installs it");
        assert!(output.status.success(), "{output:?}");
    }
}
