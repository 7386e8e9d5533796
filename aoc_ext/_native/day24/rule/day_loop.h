/* A copy of plain.pxd's rule for vectors of any width, which runs a block for several days. vectors.h includes this
 * file once for each width, after defining the operations on that kind of vector.
 *
 * It takes 17 operations a row where `next_row` takes 23. A tile's upper three neighbours form a triangle, and so do
 * its lower three. Each triangle is summed as two bits, `odd` and `mixed` (not all alike), which both follow from the
 * differences along its edges, and walking down the rows lets every difference serve two triangles. The lower one is
 * summed a place to the left and shifted back. The final step was found by a search for the shortest circuit:
 *
 *     upper  odd  mixed   `may` is set if lower is   `veto` is set if lower is
 *       0     0     0     1 or 2                     1 or 3, and the tile is white
 *       1     1     1     anything                   2 or 3; or 0, and the tile is white
 *       2     0     1     0 or 3                     2 or 3; or 1, and the tile is white
 *       3     1     0     never
 */
EVOLVE_BLOCK(uint64_t *words, int band, ptrdiff_t days, int first, int last) {
    enum { STEP = sizeof(VECTOR) / 8 };
    int count = (last - first) / STEP + 1; /* vectors, which cover the lanes from `first` to `last` */
    words += first < 8 - count * STEP ? first : 8 - count * STEP;
#pragma GCC unroll 1
    for (; days > 0; days--) {
        VECTOR over_band[8 / STEP], under_band[8 / STEP];
        for (int lane = 0; lane < count * STEP; lane += STEP) {
            over_band[lane / STEP] = LOAD(words + 8 * (band - 1) + lane - 1);
            under_band[lane / STEP] = LOAD(words + lane + 1);
        }
        /* If this counted lanes, GCC would expect a later pass to need the same rows, and save them on the stack. */
#pragma GCC unroll 1
        for (int vector = 0; vector < count; vector++) {
            int lane = STEP * vector;
            VECTOR above = over_band[vector], row = LOAD(words + lane);
            VECTOR across = XOR(row, LEFT(row)), slant = XOR(above, LEFT(row));
            VECTOR upper_odd = XOR(slant, LEFT(above)), upper_mixed = OR(slant, XOR(above, LEFT(above)));
#pragma GCC unroll 12
            for (int i = 0; i < band; i++) {
                VECTOR below = i + 1 < band ? LOAD(words + 8 * (i + 1) + lane) : under_band[vector];
                VECTOR below_west = LEFT(below), below_across = XOR(below, below_west);
                slant = XOR(row, below_west);
                VECTOR lower_odd = RIGHT(XOR(slant, below)), lower_mixed = RIGHT(OR(slant, below_across));
                VECTOR may = XOR(upper_mixed, NOT_AND(upper_odd, lower_mixed));
                VECTOR veto = OR(NOT_AND(row, XOR(upper_odd, lower_odd)), AND(upper_mixed, XOR(lower_odd, lower_mixed)));
                STORE(words + 8 * i + lane, NOT_AND(veto, may));
                upper_odd = XOR(across, below_west), upper_mixed = OR(across, slant);
                row = below, across = below_across;
            }
        }
    }
}

#undef EVOLVE_BLOCK
#undef VECTOR
#undef LOAD
#undef STORE
#undef AND
#undef OR
#undef XOR
#undef NOT_AND
#undef LEFT
#undef RIGHT
