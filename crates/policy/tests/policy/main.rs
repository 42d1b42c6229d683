//! Best play on generated and hand-made games, against brute force and closed forms.

mod brute_force;
mod checking;
mod cycles;
mod generated;
mod limits;
mod regions;
mod tables;
