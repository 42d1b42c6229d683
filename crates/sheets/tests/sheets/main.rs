//! Tables and workbooks, read and changed.

mod books;
mod csv;
mod packages;
mod patches;
mod tables;
mod text;
