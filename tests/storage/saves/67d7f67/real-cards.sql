PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE game (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL);
INSERT INTO "game" VALUES(1,'{"code":"tiger-lemon","seats":[],"bench":[],"next_id":1,"round":7,"house_rules":[],"game":{"progress":{"level":2,"levels":10,"lives":2,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[],"2":[],"3":[]},"stage":"focus","ready":[],"agreed":[],"played":[{"card":10,"how":"laid","seat":null,"at":0.01},{"card":42,"how":"mistake","seat":null,"at":0.02},{"card":17,"how":"skipped","seat":null,"at":0.02}],"past":[{"number":1,"face_down":false,"played":[]}],"real":{"discarding":"skipped","turning":false,"confessed":0}},"team":{"game":"414c343c1027c4d1","players":[],"bots":0,"seats":3,"mixed":false,"earned_blind":false},"gathering":false,"question":null,"mistake":{"laid":{"card":42,"how":"mistake","seat":null,"at":0.02},"skipped":[{"card":17,"how":"skipped","seat":null,"at":0.02}],"lives":2},"undo":{"progress":{"level":2,"levels":10,"lives":3,"shurikens":1,"face_down":false,"house_rules":[]},"hands":{"1":[],"2":[],"3":[]},"stage":"focus","ready":[],"agreed":[],"played":[{"card":10,"how":"laid","seat":null,"at":0.01},{"card":42,"how":"laid","seat":null,"at":0.02}],"past":[{"number":1,"face_down":false,"played":[]}],"real":{"discarding":null,"turning":false,"confessed":0}},"lesson":null}');
CREATE TABLE history (
    place INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    team TEXT NOT NULL, counted INTEGER NOT NULL, won INTEGER NOT NULL, game TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'414c343c1027c4d1','[[], 0, 3, false, []]',1,0,'{"id":"414c343c1027c4d1","began":1798519495.2600062,"players":[],"bots":0,"seats":3,"face_down":false,"house_rules":[],"team_changed":false,"cleared":1,"levels":10,"lives":2,"outcome":"unfinished","counted":1,"told":false}');
CREATE TABLE history_player (name TEXT, place INTEGER, PRIMARY KEY (name, place)) WITHOUT ROWID;
CREATE INDEX history_by_team ON history (team, counted, won);
COMMIT;
