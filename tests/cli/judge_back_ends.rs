//! The judge's back ends against loopback stand-ins.
