// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include <algorithm>
#include <cstdint>

namespace devicesim::scratch {
struct Sizes { int64_t most; int64_t least; };
constexpr Sizes exactly(int64_t length) {
    return Sizes{length, length};
}
constexpr int64_t up(int64_t number, int64_t multiple) {
    return ((((number + multiple) - 1) / multiple) * multiple);
}
constexpr int64_t power_below(int64_t number) {
    return ((number <= 1) ? 1 : (2 * power_below((number / 2))));
}
constexpr Sizes in_multiples(int64_t count, int64_t size, int64_t factor) {
    return Sizes{(factor * std::max<int64_t>((count * size), 256)), (factor * 256)};
}
constexpr Sizes acosh(int64_t count, int64_t size, bool reuse, bool on_950) {
    const auto factor = ((size == 4) ? 1 : 2);
    return Sizes{(std::max<int64_t>((factor * count), 256) * size), (factor * 256)};
}
constexpr Sizes axpy(int64_t count, int64_t size, bool reuse, bool on_950) {
    return in_multiples(count, size, ((size == 4) ? 0 : 4));
}
constexpr Sizes clamp(int64_t count, int64_t size, bool reuse, bool on_950) {
    const auto least = ((size == 4) ? 64 : 128);
    return Sizes{std::max<int64_t>(count, least), least};
}
constexpr Sizes digamma(int64_t count, int64_t size, bool reuse, bool on_950) {
    if (on_950) { return exactly(in_multiples(count, size, ((size == 2) ? 4 : 0)).most); }
    return in_multiples(count, size, ((size != 4) ? 16 : (reuse ? 6 : 7)));
}
constexpr Sizes exp(int64_t count, int64_t size, bool reuse, bool on_950) {
    return in_multiples(count, 4, ((size != 4) ? 4 : (reuse ? 2 : 3)));
}
constexpr Sizes gelu(int64_t count, int64_t size, bool reuse, bool on_950) {
    return in_multiples(count, 4, 3);
}
constexpr Sizes lgamma(int64_t count, int64_t size, bool reuse, bool on_950) {
    return (on_950 ? exactly((4 * count)) : in_multiples(count, size, ((size != 4) ? 26 : (reuse ? 7 : 8))));
}
constexpr Sizes log2(int64_t count, int64_t size, bool reuse, bool on_950) {
    return in_multiples(count, 4, ((size == 2) ? 1 : 0));
}
constexpr Sizes reglu(int64_t count, int64_t size, bool reuse, bool on_950) {
    return ((size == 4) ? exactly(256) : in_multiples(count, size, 6));
}
constexpr int64_t power_factor(int64_t size, bool integral, bool two_tensors, bool on_950) {
    if (on_950) { return (integral ? 0 : ((size == 4) ? 3 : 6)); }
    if (((size != 4) && !integral)) { return 14; }
    return ((integral ? 6 : 4) + (two_tensors ? 0 : 1));
}
constexpr Sizes power(int64_t count, int64_t size, bool integral, bool two_tensors, bool on_950) {
    if (on_950) { return exactly((integral ? 0 : (12 * count))); }
    const auto factor = power_factor(size, integral, two_tensors, on_950);
    const auto smallest = ((size == 4) ? 256 : 128);
    const auto extra = (integral ? 0 : 256);
    return Sizes{((factor * std::max<int64_t>((count * size), smallest)) + extra), ((factor * (integral ? 256 : smallest)) + extra)};
}
constexpr Sizes power_of_floats(int64_t count, int64_t size, bool reuse, bool on_950) {
    return power(count, size, false, true, on_950);
}
constexpr Sizes whole_range_sine(int64_t count) {
    return exactly(((8 * up(count, 32)) + 32));
}
constexpr int64_t folded_rows(int64_t rows) {
    return (((rows > 1) && (rows == power_below(rows))) ? (rows / 2) : power_below(rows));
}
constexpr int64_t folded_columns(int64_t rows, int64_t columns) {
    return (((rows > 1) && (columns == power_below(columns))) ? (columns / 2) : power_below(columns));
}
constexpr Sizes reduce_sum(int64_t rows, int64_t columns, int64_t size, bool of_rows, bool reuse) {
    if ((reuse || (of_rows && (columns <= 64)))) { return exactly(0); }
    return exactly((of_rows ? ((4 * rows) * folded_columns(rows, columns)) : ((folded_rows(rows) * 4) * up(columns, 8))));
}
constexpr Sizes reduce_extreme(int64_t rows, int64_t columns, int64_t size, bool of_rows, bool reuse) {
    if ((reuse || (of_rows && ((columns * size) <= 32)))) { return exactly(0); }
    if (of_rows) { return exactly((rows * (((columns * size) < 256) ? 32 : 256))); }
    return exactly((folded_rows(rows) * up((columns * size), 32)));
}
constexpr Sizes reduce_truth(int64_t rows, int64_t columns, int64_t size, bool of_rows, bool reuse) {
    if (((size == 1) && of_rows)) { return exactly(((2 * up(columns, 32)) + (32 * rows))); }
    return reduce_extreme(rows, columns, size, of_rows, reuse);
}
constexpr Sizes reduce_product(int64_t rows, int64_t columns, int64_t size, bool of_rows, bool reuse) {
    if (of_rows) { return exactly((256 + (reuse ? 0 : (4 * (std::max<int64_t>(8, folded_columns(rows, columns)) + (8 * rows)))))); }
    return reduce_extreme(rows, columns, size, of_rows, reuse);
}
constexpr Sizes row_sum(int64_t columns, int64_t size) {
    return exactly(up(((up((columns * size), 256) / 256) * size), 32));
}
constexpr Sizes row_mean(int64_t columns, int64_t size, int64_t sum_size) {
    if (((size == 2) && (sum_size == 4))) { return exactly((up((up(columns, 64) / 64), 32) + (4 * up(columns, 16)))); }
    return exactly(up((up((columns * size), 256) / 256), 32));
}
constexpr Sizes xor_sum(int64_t count, int64_t size, bool reuse) {
    return exactly(in_multiples(count, size, (reuse ? 2 : 3)).most);
}
constexpr Sizes cumulative_sum(int64_t rows, int64_t columns, int64_t size, bool of_rows) {
    if (!of_rows) { return exactly(((size == 2) ? ((4 * rows) * columns) : 0)); }
    const auto row = (columns * ((size == 2) ? 6 : (2 * size)));
    return Sizes{(up(rows, 16) * row), (16 * row)};
}
constexpr Sizes by_rows(int64_t rows, int64_t floats) {
    return Sizes{((4 * rows) * floats), (4 * floats)};
}
constexpr Sizes softmax(int64_t rows, int64_t columns, int64_t size, bool on_950) {
    const auto sizes = by_rows(rows, (((32 / size) + columns) + 64));
    if (!on_950) { return sizes; }
    const auto floor = (4 * (((rows * (8 + columns)) + 256) + up(rows, 8)));
    return Sizes{std::max<int64_t>(floor, sizes.most), std::max<int64_t>(floor, ((4 * rows) * ((32 / size) + columns)))};
}
constexpr Sizes softmax_flash(int64_t rows, int64_t columns, int64_t size, bool update, bool on_950) {
    if (!update) { return softmax(rows, columns, size, on_950); }
    if (on_950) { return Sizes{softmax(rows, columns, size, false).most, ((4 * rows) * ((32 / size) + columns))}; }
    return by_rows(rows, ((4 * (32 / size)) + (2 * columns)));
}
constexpr Sizes softmax_grad(int64_t rows, int64_t columns, int64_t size, bool only_sums, bool on_950) {
    const auto sizes = by_rows(rows, ((size == 2) ? (96 + (3 * columns)) : ((only_sums ? 72 : 80) + columns)));
    return (on_950 ? Sizes{sizes.most, (4 * (only_sums ? up(rows, 64) : up((2 * rows), 128)))} : sizes);
}
constexpr int64_t flash_v2_row(int64_t columns, int64_t size, int64_t sum_size, bool basic) {
    const auto block = (32 / sum_size);
    const auto widened = ((size != 2) ? 0 : (basic ? columns : (columns + block)));
    return (4 * ((block + widened) + ((basic && (columns == 1024)) ? 128 : 64)));
}
constexpr int64_t below_16k(int64_t rows, int64_t columns) {
    return (((rows * columns) < 16384) ? rows : below_16k((rows / 2), columns));
}
constexpr Sizes flash_v2(int64_t rows, int64_t columns, int64_t size, int64_t sum_size, bool basic, bool by_blocks) {
    const auto wide = (basic && ((columns % 64) == 0));
    const auto whole = (wide && ((rows % 8) == 0));
    const auto most = ((whole ? below_16k(rows, columns) : rows) * flash_v2_row(columns, size, sum_size, whole));
    const auto fewest = (by_blocks ? std::min<int64_t>((32 / size), rows) : (wide ? 8 : 1));
    return Sizes{most, (fewest * flash_v2_row(columns, size, sum_size, wide))};
}
constexpr Sizes flash_v2_on_950(int64_t rows, int64_t columns, int64_t size, int64_t sum_size, bool update, bool basic) {
    const auto block = (32 / sum_size);
    if (!update) { const auto floor = (((rows * ((basic ? 4 : 8) + columns)) + 256) + up(rows, 8)); return Sizes{softmax(rows, columns, sum_size, true).most, (4 * std::max<int64_t>(floor, (rows * (block + columns))))}; }
    const auto halves = (up((2 * rows), 128) + (rows * ((((sum_size == 2) ? 2 : 3) * block) + columns)));
    const auto least = (4 * ((size == 2) ? halves : (up(rows, 64) + ((2 * rows) * block))));
    const auto whole = (basic && ((columns % 64) == 0) && ((rows % 8) == 0));
    const auto row = ((block + 64) + ((size != 2) ? 0 : (whole ? columns : (columns + block))));
    return Sizes{((rows <= 2) ? least : ((4 * rows) * row)), least};
}
constexpr Sizes flash_v3(int64_t rows, int64_t columns, int64_t sum_size, bool update, bool on_950) {
    if (on_950) { return exactly(((4 * rows) * ((64 + columns) + (update ? (32 / sum_size) : 0)))); }
    return by_rows(rows, (((5 * (32 / sum_size)) + (2 * columns)) + 64));
}
constexpr Sizes layer_norm(int64_t rows, int64_t pitch, int64_t size, bool reuse) {
    const auto copies = ((reuse && (size == 4)) ? 2 : 3);
    const auto statistics = (2 * up((4 * rows), 32));
    return Sizes{((copies * up(((4 * rows) * pitch), 32)) + statistics), ((copies * up((4 * pitch), 32)) + statistics)};
}
constexpr Sizes normalize(int64_t rows, int64_t columns, int64_t size, int64_t gamma_size, bool on_950) {
    if (on_950) { return exactly(0); }
    const auto row = (4 * up(columns, (32 / size)));
    return Sizes{((2 * row) + ((2 * up(rows, 8)) * row)), std::max<int64_t>(up((4 * rows), 32), (((gamma_size == 4) ? 2 : 4) * row))};
}
constexpr Sizes layer_norm_by_rows(int64_t rows, int64_t columns, int64_t size, bool gives_rstd, bool on_950) {
    if (on_950) { return exactly((4 * (up((up(columns, 64) / 64), 128) + ((gives_rstd ? 1 : 2) * rows)))); }
    const auto sizes = normalize(rows, columns, size, size, on_950);
    return Sizes{(sizes.most + up((4 * rows), 32)), (sizes.least + up((4 * rows), 32))};
}
constexpr Sizes layer_norm_grad(int64_t rows, int64_t pitch, int64_t size, bool reuse, bool on_950) {
    if (on_950) { return exactly(((reuse && (size == 4)) ? 0 : (8 * up(pitch, 8)))); }
    const auto row = ((pitch * size) * ((size == 2) ? 9 : (reuse ? 4 : 6)));
    return Sizes{(std::max<int64_t>(rows, pitch) * row), (std::min<int64_t>(rows, pitch) * row)};
}
constexpr Sizes layer_norm_grad_beta(int64_t rows, int64_t pitch, int64_t size) {
    return by_rows(rows, (pitch * ((size == 2) ? 4 : 2)));
}
constexpr Sizes batch_norm(int64_t rows, int64_t pitch, int64_t size, bool basic) {
    const auto statistics = (2 * up((4 * pitch), 32));
    const auto strip = (basic ? 256 : ((size == 2) ? 64 : 32));
    return Sizes{((3 * up(((4 * rows) * pitch), 32)) + statistics), (((3 * rows) * strip) + statistics)};
}
constexpr Sizes rms_norm(int64_t rows, int64_t pitch, int64_t size) {
    const auto row = (pitch * ((size == 2) ? 2 : 1));
    return Sizes{(4 * ((rows * row) + up(rows, (32 / size)))), (4 * (row + 8))};
}
constexpr Sizes welford_update(int64_t count, int64_t size, bool reuse, bool on_950) {
    const auto least = (on_950 ? 0 : ((size == 2) ? 768 : (reuse ? 256 : 512)));
    return Sizes{((up(count, 64) / 64) * least), least};
}
constexpr Sizes welford_finalize(int64_t count, bool on_950) {
    if (on_950) { return exactly((4 * (count + up((power_below(count) / 64), 128)))); }
    return Sizes{std::max<int64_t>(1024, (512 + (8 * count))), 1024};
}
constexpr Sizes quantize(int64_t count) {
    return Sizes{up(std::max<int64_t>((2 * count), 512), 32), 512};
}
constexpr Sizes dequantize(int64_t rows, int64_t columns) {
    return Sizes{(4 * (72 + ((rows + 1) * columns))), (4 * (72 + (2 * columns)))};
}
constexpr Sizes antiquantize(int64_t count, int64_t rows, int64_t scales, bool transposed, bool to_half) {
    if (to_half) { return exactly(0); }
    if ((scales == 1)) { return Sizes{(4 * count), 1024}; }
    return exactly((transposed ? (320 * scales) : ((8 * scales) + (256 * rows))));
}
constexpr Sizes broadcast(int64_t count, int64_t given, int64_t rows, int64_t columns, int64_t size, bool of_rows) {
    const auto widened = ((size == 1) ? (2 * (up(given, 16) + up(count, 16))) : 0);
    if (((given == count) || (given == 1))) { return exactly(((size == 1) ? (widened + 32) : 0)); }
    if (!of_rows) { return exactly((widened + 32)); }
    const auto block = (32 / std::max<int64_t>(size, 2));
    const auto row = (((columns % block) == 0) ? 0 : (up(columns, block) * std::max<int64_t>(size, 2)));
    return Sizes{(((32 * up(rows, 8)) + (rows * row)) + widened), ((block * (32 + row)) + widened)};
}
constexpr Sizes pad(int64_t count) {
    return Sizes{(64 * up(count, 16)), 1024};
}
constexpr Sizes drop_out(int64_t count) {
    return Sizes{std::max<int64_t>((8 * count), 512), 512};
}
constexpr Sizes select_by_bytes(int64_t count, int64_t mask_size, bool copies_mask) {
    const auto extra = (copies_mask ? up((count * mask_size), 32) : 0);
    return Sizes{(std::max<int64_t>(1024, ((2 * up(count, 32)) + 512)) + extra), (std::max<int64_t>(1024, ((2 * up(std::min<int64_t>(count, 4096), 32)) + 512)) + extra)};
}
constexpr Sizes transpose(int64_t kind, int64_t length, int64_t size) {
    if ((kind > 6)) { return exactly(0); }
    return ((kind <= 2) ? Sizes{((16 * up(length, 16)) * size), (256 * size)} : exactly((512 * size)));
}
constexpr Sizes to_channel_blocks(int64_t n, int64_t c, int64_t d, int64_t area, bool fractal) {
    const auto plane = ((2 * d) * up(area, 16));
    if (fractal) { return exactly((std::max<int64_t>((c * plane), (((2 * d) * area) * up(n, 16))) + ((up(n, 16) * up(c, 16)) * plane))); }
    return exactly((plane + (up(c, 16) * plane)));
}
constexpr Sizes from_channel_blocks(int64_t n, int64_t c, int64_t d, int64_t area, bool fractal) {
    const auto image = (((2 * d) * up(area, 16)) * up(c, 16));
    return exactly((fractal ? ((up(n, 16) * image) * ((((n % 16) == 0) && ((c % 16) == 0)) ? 1 : 2)) : (image + 512)));
}
constexpr Sizes sort_records(int64_t count) {
    return exactly((8 * count));
}
constexpr Sizes radix_sort(int64_t count, int64_t size, int64_t index_size, bool reuse, bool given_indices, bool gives_indices) {
    const auto own = (reuse ? 0 : (size + (given_indices ? index_size : 0)));
    const auto made = (gives_indices && !given_indices);
    return exactly((512 + (up(count, 32) * ((size == 1) ? (made ? 5 : 7) : ((7 + own) + (made ? 4 : 0))))));
}
constexpr Sizes radix_select(int64_t pitch, int64_t size, bool copies_source, int64_t made_indices) {
    const auto keys = (size * ((size == 8) ? std::max<int64_t>(pitch, 256) : pitch));
    return exactly((((keys + std::max<int64_t>((4 * pitch), 512)) + (copies_source ? (size * pitch) : 0)) + (4 * made_indices)));
}
constexpr Sizes top_k(int64_t rows, int64_t pitch, bool given_indices, bool short_rows, bool largest, bool on_950) {
    const auto indices = (given_indices ? 0 : 4);
    if (!short_rows) { return exactly(((16 + indices) * pitch)); }
    return exactly(((((8 + indices) * rows) * pitch) + (on_950 ? 0 : (largest ? 64 : (64 + ((4 * rows) * pitch))))));
}
}
