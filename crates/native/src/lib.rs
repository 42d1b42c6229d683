//! Minmaxer's intermediate form as machine code.
