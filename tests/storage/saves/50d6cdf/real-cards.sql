-- A data folder as commit 50d6cdf left it. Every later release must open it, so never edit this file.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE game (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL);
INSERT INTO "game" VALUES(1,'{"code":"code","seats":[],"bench":[],"next_id":1,"round":11,"house_rules":[],"game":{"progress":{"level":2,"levels":10,"lives":3,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[],"2":[],"3":[]},"stage":"focus","ready":[],"agreed":[],"played":[{"card":10,"how":"laid","seat":null,"at":6.0},{"card":42,"how":"laid","seat":null,"at":12.0}],"past":[{"number":1,"face_down":false,"played":[],"earned":null}],"real":{"discarding":null,"turning":false,"confessed":0,"top_paid":false}},"team":{"game":"7ed4d57b1e2feb89","players":[],"bots":0,"seats":3,"mixed":false,"earned_blind":false},"gathering":false,"question":{"ask":"skipped","about":["17"],"seats":[],"phone":null,"card":17,"players":null},"mistake":null,"undo":{"progress":{"level":2,"levels":10,"lives":3,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[],"2":[],"3":[]},"stage":"playing","ready":[1,2,3],"agreed":[],"played":[{"card":10,"how":"laid","seat":null,"at":6.0},{"card":42,"how":"laid","seat":null,"at":12.0}],"past":[{"number":1,"face_down":false,"played":[],"earned":null}],"real":{"discarding":null,"turning":false,"confessed":0,"top_paid":false}},"lesson":null,"last_deck":null,"starts_awake":false,"given_rules":[],"shelf":[]}');
CREATE TABLE history (
    place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    team TEXT NOT NULL, counted INTEGER NOT NULL, won INTEGER NOT NULL, game TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'cd613e30d8f16adf','[[], 0, 2, false, []]',1,0,'{"id":"cd613e30d8f16adf","players":[],"bots":0,"seats":2,"team_changed":false,"face_down":false,"house_rules":[],"cleared":1,"levels":12,"lives":2,"outcome":"unfinished","began":1799081192.7610269,"counted":1,"told":false}');
INSERT INTO "history" VALUES(2,'7ed4d57b1e2feb89','[[], 0, 3, false, []]',1,0,'{"id":"7ed4d57b1e2feb89","players":[],"bots":0,"seats":3,"team_changed":false,"face_down":false,"house_rules":[],"cleared":1,"levels":10,"lives":3,"outcome":"unfinished","began":1799081192.7673008,"counted":1,"told":false}');
CREATE TABLE history_player (name TEXT, place INTEGER, PRIMARY KEY (name, place)) WITHOUT ROWID;
CREATE TABLE shelf (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL);
INSERT INTO "shelf" VALUES(1,'[{"game":{"progress":{"level":2,"levels":12,"lives":2,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[],"2":[]},"stage":"focus","ready":[],"agreed":[],"played":[{"card":10,"how":"laid","seat":null,"at":6.0},{"card":42,"how":"laid","seat":null,"at":12.0}],"past":[{"number":1,"face_down":false,"played":[],"earned":null}],"real":{"discarding":null,"turning":false,"confessed":0,"top_paid":false}},"team":{"game":"cd613e30d8f16adf","players":[],"bots":0,"seats":2,"mixed":false,"earned_blind":false},"seats":[],"house_rules":[],"mistake":null}]');
CREATE INDEX history_by_team ON history (team, counted, won);
COMMIT;
