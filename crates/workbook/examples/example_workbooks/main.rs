//! Makes `examples/taxes.xlsx` and `examples/colony.xlsx`:
//!
//! ```text
//! cargo run -p minmaxer-workbook --example example_workbooks
//! ```

mod books;

use minmaxer_workbook::recalculated;

#[expect(clippy::disallowed_methods, reason = "this is a script, and no part of the crate")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for (name, bytes) in books::all()? {
        std::fs::write(folder.join(name), bytes)?;
    }
    Ok(())
}
