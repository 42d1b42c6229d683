//! The inverse of a small positive definite matrix. It is written out so that it gives the same bits on any machine.

/// By Cholesky's method. Both matrices are in rows, and only their lower halves count. `None` if it is not positive.
pub(crate) fn inverse(mut matrix: Vec<f64>, size: usize) -> Option<Vec<f64>> {
    for row in 0..size {
        for column in 0..=row {
            let rest =
                matrix[row * size + column] - dot(&matrix[row * size..][..column], &matrix[column * size..][..column]);
            matrix[row * size + column] = match column < row {
                true => rest / matrix[column * size + column],
                false => Some(rest).filter(|&rest| rest > 0.0)?.sqrt(),
            };
        }
    }
    // Each row of this is a column of the factor's inverse.
    let mut turned = vec![0.0; size * size];
    for column in 0..size {
        for row in column..size {
            let known = dot(&matrix[row * size..][column..row], &turned[column * size..][column..row]);
            turned[column * size + row] = (f64::from(u8::from(row == column)) - known) / matrix[row * size + row];
        }
    }
    for row in 0..size {
        for column in 0..=row {
            let entry = dot(&turned[row * size..][row..size], &turned[column * size..][row..size]);
            (matrix[row * size + column], matrix[column * size + row]) = (entry, entry);
        }
    }
    Some(matrix)
}

/// In four sums, which a processor can work on at once.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((fours_a, rest_a), (fours_b, rest_b)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in fours_a.iter().zip(fours_b) {
        sums = [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1], sums[2] + a[2] * b[2], sums[3] + a[3] * b[3]];
    }
    rest_a.iter().zip(rest_b).fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_of_a_hilbert_matrix_has_its_known_whole_entries() {
        let hilbert = (0..9).map(|at| 1.0 / f64::from(at / 3 + at % 3 + 1)).collect();
        let found: Vec<f64> = inverse(hilbert, 3).unwrap().iter().map(|entry| (entry * 1e6).round() / 1e6).collect();
        assert_eq!(found, [9.0, -36.0, 30.0, -36.0, 192.0, -180.0, 30.0, -180.0, 180.0]);
        assert_eq!(inverse(vec![1.0, 2.0, 2.0, 1.0], 2), None);
    }
}
