// Uses the library as a game would, with the rules of crates/tiles/tests/roads.tiles.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "minmaxer_tiles.h"

#define CHECK(claim) \
    if (!(claim)) { \
        fprintf(stderr, "line %d: %s\nlatest error: %s\n", __LINE__, #claim, mmt_error()); \
        exit(1); \
    }
#define REFUSED(claim, words) CHECK((claim) && strstr(mmt_error(), words))

static char file[1 << 16];

static bool is(const MmtRules *rules, const MmtTile *tile, const char *name, int turns) {
    return strcmp(mmt_tile_name(rules, tile->id), name) == 0 && tile->turns == turns && !tile->flipped;
}

static void play(const MmtRules *rules) {
    int32_t road = mmt_layer(rules, "road");
    CHECK(road == 0 && mmt_layer_count(rules) == 1 && mmt_value(rules, road, "set") == 1);
    const uint16_t painted[] = {
        0, 1, 0, 0,
        0, 1, 1, 0,
        0, 0, 0, 0,
    };
    MmtMap *map = mmt_map_new(rules, 4, 3, 1, painted, 12);
    const MmtTile *tiles;
    CHECK(mmt_tiles(map, 1, 1, &tiles) == 1 && is(rules, tiles, "bend", 0));
    CHECK(mmt_tiles(map, 1, 0, &tiles) == 1 && is(rules, tiles, "end", 2));
    CHECK(mmt_tiles(map, 0, 0, NULL) == 0);

    const MmtChange *changes;
    CHECK(mmt_paint(map, road, 3, 1, 1, &changes) == 2);
    CHECK(changes[0].x == 2 && changes[0].y == 1 && is(rules, changes[0].tiles, "straight", 1));
    CHECK(changes[1].x == 3 && changes[1].tile_count == 1 && is(rules, changes[1].tiles, "end", 3));
    CHECK(mmt_paint(map, road, 3, 1, 1, &changes) == 0);
    CHECK(mmt_paint(map, road, 1, 0, 0, &changes) == 2);
    CHECK(changes[0].tile_count == 0 && is(rules, changes[1].tiles, "end", 1));

    const char *name;
    CHECK(mmt_paint(map, road, 1, 2, 1, NULL) == 2 && mmt_breaks_assumption(map, 1, 2, NULL) == 0);
    CHECK(mmt_paint(map, road, 2, 2, 1, NULL) == 3 && mmt_breaks_assumption(map, 2, 2, &name) == 1);
    CHECK(strcmp(name, "no 2x2 of road") == 0);

    REFUSED(mmt_paint(map, road, 4, 0, 1, NULL) == -1, "cell 4,0 is off the map");
    REFUSED(mmt_paint(map, road, 0, 0, 2, NULL) == -1, "goes from 0 to 1");
    REFUSED(mmt_paint(map, road, 0, 0, -1, NULL) == -1, "no layer can hold -1");
    REFUSED(mmt_paint(map, mmt_layer(rules, "rail"), 0, 0, 1, NULL) == -1, "no layer -1");
    REFUSED(mmt_tiles(map, 0, 3, &tiles) == -1, "off the map");
    REFUSED(mmt_set_switch(map, "snow", true) == -1, "no switch named `snow`");
    REFUSED(mmt_paint(NULL, road, 0, 0, 1, NULL) == -1, "`map` is NULL");
    REFUSED(!mmt_map_new(rules, 4, 3, 1, painted, 11), "12 values, not 11");
    REFUSED(!mmt_map_new(rules, 4, 3, 1, NULL, 12), "`painted` is NULL");
    REFUSED(!mmt_map_new(rules, 0, 3, 1, NULL, 0), "sides");
    REFUSED(!mmt_map_new(rules, 32768, 32768, 1, NULL, 0), "more than 4 GB");
    REFUSED(!mmt_tile_name(rules, 99), "no name");
    mmt_map_free(map);
}

static void refuse_damage(size_t length) {
    REFUSED(!mmt_rules_load(NULL, 5, NULL), "`file` is NULL");
    REFUSED(!mmt_rules_load(file, (size_t)-1, NULL), "negative");
    REFUSED(!mmt_rules_load("hello", 5, NULL), "not a file written by");
    REFUSED(!mmt_rules_load(file, length, "rails"), "only `roads`");
    // Only the last line end can go unnoticed.
    for (size_t cut = 0; cut + 1 < length; cut++) {
        CHECK(!mmt_rules_load(file, cut, NULL));
    }
    for (char *at = strstr(file, "\nset ") + 1; at < file + length; at++) {
        char kept = *at;
        *at = kept == '1' ? '0' : '1';
        REFUSED(!mmt_rules_load(file, length, NULL), "export the rules again");
        *at = kept;
    }
}

int main(int count, char **arguments) {
    FILE *source = count == 2 ? fopen(arguments[1], "rb") : NULL;
    CHECK(source);
    size_t length = fread(file, 1, sizeof file - 1, source);
    fclose(source);
    MmtRules *rules = mmt_rules_load(file, length, NULL);
    CHECK(rules);
    play(rules);
    refuse_damage(length);

    MmtMap *map = mmt_map_new(rules, 2, 2, 1, NULL, 0);
    mmt_rules_free(rules);
    CHECK(mmt_paint(map, 0, 0, 0, 1, NULL) == 1);
    mmt_map_free(map);
    mmt_map_free(NULL);
    mmt_rules_free(NULL);
    puts("all held");
    return 0;
}
