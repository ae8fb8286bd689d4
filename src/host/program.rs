//! Running a program under a time-out.
