// Runs tile rules that `minmaxer tiles export` wrote. See docs/tiles.md.
//
// A function that fails returns NULL or -1, changes nothing, and leaves the reason for `mmt_error`. Every pointer must
// be NULL or be what its function asks for, and NULL where something is needed is such a failure. Rules may be shared
// by threads, and a map is for one thread at a time.
//
// Generated from crates/tiles-c/src by its tests, with MINMAXER_RECORD=1.

#ifndef MINMAXER_TILES_H
#define MINMAXER_TILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What is painted, and its tiles. `x` grows to the right and `y` downwards.
typedef struct MmtMap MmtMap;

// Loaded rules.
typedef struct MmtRules MmtRules;

// To draw a tile, flip it left to right if `flipped`, and then turn it.
typedef struct MmtTile {
  // See `mmt_tile_name`. For rules from LDtk, the tile's number in its tileset.
  uint32_t id;
  // Clockwise quarter turns, from 0 to 3.
  uint8_t turns;
  bool flipped;
  // Levels above the ground.
  int8_t lift;
  // 255 is solid.
  uint8_t opacity;
  // In pixels from the cell's corner. Only rules from LDtk move a tile.
  int32_t offset_x;
  int32_t offset_y;
} MmtTile;

// A cell whose tiles are not what they were, with all that it now holds.
typedef struct MmtChange {
  uint32_t x;
  uint32_t y;
  const struct MmtTile *tiles;
  uint32_t tile_count;
} MmtChange;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the latest call on this thread that failed did so, in UTF-8. It stays valid until the next failure there.
const char *mmt_error(void);

// Tiles a whole map. `painted` has `count` values: every layer in turn, each row by row. A count of 0 gives a blank map.
struct MmtMap *mmt_map_new(const struct MmtRules *rules,
                           uint32_t width,
                           uint32_t height,
                           uint32_t seed,
                           const uint16_t *painted,
                           size_t count);

// Does nothing with NULL.
void mmt_map_free(struct MmtMap *map);

// Paints one cell, or erases it with the value 0. Returns how many cells changed.
// Unless `changes` is NULL it is set to the first of them, and they are valid until the map is next painted or freed.
int32_t mmt_paint(struct MmtMap *map,
                  int32_t layer,
                  uint32_t x,
                  uint32_t y,
                  int32_t value,
                  const struct MmtChange **changes);

// Returns how many tiles a cell has.
// Unless `tiles` is NULL it is set to the first of them, and they are valid until this is next called on the map.
int32_t mmt_tiles(struct MmtMap *map, uint32_t x, uint32_t y, const struct MmtTile **tiles);

// Returns 1 if the painting breaks an assumption of the rules at this cell, and otherwise 0.
// Unless `name` is NULL it is set to the assumption's name, which is valid until this is next called on the map.
int32_t mmt_breaks_assumption(struct MmtMap *map, uint32_t x, uint32_t y, const char **name);

// Turns a group of rules from LDtk on or off, and tiles the whole map again. Returns 0.
int32_t mmt_set_switch(struct MmtMap *map, const char *name, bool is_on);

// Reads the `length` bytes of an exported file, which may be freed afterwards.
// `set` is NULL, unless the file has several sets of rules: an LDtk project has one for each layer.
struct MmtRules *mmt_rules_load(const void *file, size_t length, const char *set);

// Maps that were made from the rules go on working. Does nothing with NULL.
void mmt_rules_free(struct MmtRules *rules);

// How many layers there are to paint on.
int32_t mmt_layer_count(const struct MmtRules *rules);

// The number of the layer with this name.
int32_t mmt_layer(const struct MmtRules *rules, const char *name);

// The number to paint for a value such as "north". 0 erases, and 1 sets a layer that has no values.
int32_t mmt_value(const struct MmtRules *rules, int32_t layer, const char *name);

// Valid until the rules are freed. Named tiles have the ids from 0 up. Tiles from LDtk have no names.
const char *mmt_tile_name(const struct MmtRules *rules, uint32_t id);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MINMAXER_TILES_H */
