export type PermissionsReader = object;
