export function DepartmentSwitch() {
  return null;
}
