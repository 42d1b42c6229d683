//! Best play on small games written for the purpose, against answers worked out by other means.

mod anytime;
mod generated;
mod limits;
mod loops;
mod maze;
mod oracle;
mod support;
mod threads;
