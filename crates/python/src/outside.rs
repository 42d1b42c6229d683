//! Clusters and simulators that live in Python. Both start errands, as `_errands.py` has them, and wait for those.

use std::sync::Arc;

use minmaxer::Diagnostic;
use minmaxer::cluster::Cluster;
use minmaxer::simulator::Simulator;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// A `Cluster` of `_cluster.py`.
pub struct PythonCluster(pub Py<PyAny>);

/// A `Function` of `_simulator.py`.
#[derive(FromPyObject)]
pub struct PythonSimulator {
    name: String,
    start: Py<PyAny>,
    /// How many games it can play at once.
    pub width: usize,
}

impl Cluster for PythonCluster {
    fn width(&self) -> usize {
        attached(|py| self.0.call_method0(py, "width")?.extract(py)).unwrap_or(1)
    }

    fn run(&self, job: &[u8], is_abandoned: &dyn Fn() -> bool) -> Result<Vec<u8>, String> {
        let errand = attached(|py| self.0.call_method1(py, "start", (PyBytes::new(py, job),)))?;
        awaited(errand, is_abandoned)
    }
}

impl Simulator for PythonSimulator {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn play(&self, game: &str, is_abandoned: &dyn Fn() -> bool) -> Result<String, String> {
        let line = awaited(attached(|py| self.start.call1(py, (game,)))?, is_abandoned)?;
        Ok(String::from_utf8_lossy(&line).into_owned())
    }
}

/// For the command's `--cluster`.
pub fn connect(address: &str) -> Result<Arc<dyn Cluster>, Diagnostic> {
    let cluster = attached(|py| Ok(py.import("minmaxer._cluster")?.call_method1("for_command", (address,))?.unbind()));
    let cluster = cluster.map_err(|why| {
        let (message, hint) = why.split_once('\n').map_or((&*why, None), |(message, hint)| (message, Some(hint)));
        hint.into_iter().fold(Diagnostic::unplaced(message), Diagnostic::hint)
    })?;
    Ok(Arc::new(PythonCluster(cluster)))
}

fn awaited(errand: Py<PyAny>, is_abandoned: &dyn Fn() -> bool) -> Result<Vec<u8>, String> {
    // It is dropped while attached, so that Dask lets go of the result at once.
    attached(move |py| {
        let errand = errand.into_bound(py);
        while !is_abandoned() {
            if let Ok(result) = errand.call_method0("wait")?.cast::<PyBytes>() {
                return Ok(Ok(result.as_bytes().to_vec()));
            }
        }
        errand.call_method0("cancel")?;
        Ok(Err("was abandoned".into()))
    })?
}

/// An error is the exception's own words.
fn attached<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, String> {
    let done = Python::try_attach(|py| work(py).map_err(|error| error.value(py).to_string()));
    done.unwrap_or_else(|| Err("Python has ended".into()))
}
