//! Union-find (Tarjan 1975), as a list in which each member has an earlier one of its set, or itself, as its leader.

/// The first member of a member's set.
#[inline]
pub(crate) fn find(leaders: &mut [u32], mut member: usize) -> usize {
    while leaders[member] as usize != member {
        leaders[member] = leaders[leaders[member] as usize];
        member = leaders[member] as usize;
    }
    member
}

/// Unites the sets of two members, and says whether they were apart.
#[inline]
pub(crate) fn union(leaders: &mut [u32], one: usize, other: usize) -> bool {
    let [one, other] = [one, other].map(|member| find(leaders, member));
    leaders[one.max(other)] = one.min(other) as u32;
    one != other
}

/// Makes the first member of each set the leader of all.
pub(super) fn flatten(leaders: &mut [u32]) {
    for member in 0..leaders.len() {
        leaders[member] = leaders[leaders[member] as usize];
    }
}
