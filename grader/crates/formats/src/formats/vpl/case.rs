//! A case as it is written in `vpl_evaluate.cases`, and the tags that both evaluators have.

/// The tags of both evaluators, in lower case.
pub(super) const SHARED_TAGS: [&str; 9] = [
    "case",
    "input",
    "output",
    "grade reduction",
    "expected exit code",
    "program to run",
    "program arguments",
    "fail message",
    "variation",
];

/// A value, and the line on which it starts.
#[derive(Clone, Default)]
pub(super) struct Field {
    pub text: String,
    pub line: usize,
}

#[derive(Clone, Default)]
pub(super) struct WrittenCase {
    pub line: usize,
    pub description: String,
    pub input: String,
    /// Alternatives.
    pub outputs: Vec<Field>,
    pub grade_reduction: Option<Field>,
    pub exit_code: Option<Field>,
    pub program: Option<Field>,
    /// Whether the exit code and the output must both be right. Otherwise either will do.
    pub needs_code_and_output: bool,
    pub time_limit: Option<Field>,
    pub arguments: Vec<String>,
    pub fail_message: String,
    pub variation: String,
}

impl WrittenCase {
    /// Takes the value of a one-line tag that means the same to both evaluators. Other tags are ignored.
    pub fn set(&mut self, tag: &str, value: Field) {
        match tag {
            "case" => (self.description, self.line) = (value.text, value.line),
            "grade reduction" => self.grade_reduction = Some(value),
            "expected exit code" => self.exit_code = Some(value),
            "program to run" => self.program = (!value.text.is_empty()).then_some(value),
            "fail message" => self.fail_message = value.text,
            "variation" => self.variation = value.text.to_lowercase(),
            _ => {}
        }
    }
}
