//! Minmaxer's intermediate form, its passes and its interpreter.
