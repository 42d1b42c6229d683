//! The front end, as the build bundled it.

use minmaxer::{Diagnostic, Failure};

/// Why there is no bundle. Empty if there is one.
pub(crate) const LACK: &str = include_str!(concat!(env!("OUT_DIR"), "/lack.txt"));

const FILES: [(&str, &str, &[u8]); 4] = [
    ("index.html", "text/html", include_bytes!(concat!(env!("OUT_DIR"), "/index.html"))),
    ("studio.js", "text/javascript", include_bytes!(concat!(env!("OUT_DIR"), "/studio.js"))),
    ("studio.css", "text/css", include_bytes!(concat!(env!("OUT_DIR"), "/studio.css"))),
    ("icon.svg", "image/svg+xml", include_bytes!(concat!(env!("OUT_DIR"), "/icon.svg"))),
];

pub(crate) fn require(lack: &str) -> Result<(), Failure> {
    if lack.is_empty() {
        return Ok(());
    }
    let hint =
        "install Node.js 20.19 or later with npm, run `cargo clean --release -p minmaxer-studio`, and build again";
    let refusal = Diagnostic::unplaced("this build of Minmaxer has no studio").note(lack).hint(hint);
    Err(Failure::from(refusal).into_refusal())
}

/// A file's kind and content. A debug build takes it from the folder `MINMAXER_STUDIO_BUNDLE`, if that is set.
pub(crate) fn file(path: &str) -> Option<(&'static str, Vec<u8>)> {
    let path = if path.is_empty() { "index.html" } else { path };
    let (name, kind, bytes) = FILES.into_iter().find(|file| file.0 == path)?;
    match std::env::var_os("MINMAXER_STUDIO_BUNDLE").filter(|_| cfg!(debug_assertions)) {
        Some(folder) => Some((kind, std::fs::read(std::path::Path::new(&folder).join(name)).ok()?)),
        None => Some((kind, bytes.to_vec())),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_build_without_the_bundle_says_what_is_missing() {
        let failure = super::require("npm was not found").unwrap_err();
        let said = minmaxer::report::failure(&failure, false);
        assert!(said.contains("npm was not found") && said.contains("install Node.js"), "{said}");
    }
}
