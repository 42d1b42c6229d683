//! Minmaxer's answers as text, JSON and CSV.
