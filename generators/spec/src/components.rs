//! The connected components of a graph that gains edges: a disjoint-set forest.

pub(crate) struct Components {
    parents: Vec<usize>,
    count: usize,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            parents: (0..vertices).collect(),
            count: vertices,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn find(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// False if they were connected already.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
        a != b
    }
}
