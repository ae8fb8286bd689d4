//! Tickets, counters and the log.
