//! Best play where there are secrets.
