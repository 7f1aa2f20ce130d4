//! The salto command, tried as its users run it.

mod authoring;
mod checkers;
mod conduct;
mod course_formats;
mod doctor;
mod fair_marks;
mod fast_path;
mod functions;
mod fuzz;
mod generate;
mod grade;
mod interaction;
mod judge;
mod languages;
mod listed_cases;
mod mistakes;
mod packages;
mod public;
mod queue;
mod readme;
mod release;
mod search;
mod spec;
mod test_files;
mod verify;
mod workspace;
